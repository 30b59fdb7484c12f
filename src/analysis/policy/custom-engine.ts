import path from 'node:path';
import { runInNewContext } from 'node:vm';
import type { Location } from '../../model/api.ts';
import type { CustomPolicy } from '../../model/rule.ts';
import type { Settings } from '../../model/settings.ts';
import { assetPath } from '../../support/paths.ts';
import { readCache, writeCache } from '../../support/cache.ts';
import { codeOf, InputError, messageOf } from '../../support/errors.ts';
import { howToRaise } from '../../support/limits.ts';
import { readRego, type RegoFile } from '../../support/rego.ts';
import { OPA } from '../../support/tools/catalog.ts';
import { findTool } from '../../support/tools/find.ts';
import { compilePolicy } from './compile.ts';
import { type Engine, loadEngine } from './engine.ts';

/** The router and the library, which every custom policy is compiled with. */
const FRAMEWORK = [assetPath('policies/main.rego'), assetPath('policies/lib')];

export function withFramework(files: RegoFile[]): RegoFile[] {
  return [...FRAMEWORK.flatMap((target) => readRego(target, path.resolve(assetPath('.')))), ...files];
}

async function compiled({ files }: CustomPolicy, settings: Settings): Promise<Uint8Array> {
  const all = withFramework(files);
  const key = JSON.stringify(all.map(({ text }) => text));
  const cached = settings.cache ? readCache('policies', key) : undefined;
  if (cached) return cached;
  const { wasm } = await compilePolicy(all, await findTool(OPA, settings));
  if (settings.cache) writeCache('policies', key, wasm);
  return wasm;
}

function explainFault(error: unknown, { limits }: Settings): string {
  if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
    return `The policy did not end within ${limits['policy-seconds']} s. ${howToRaise('policy-seconds', limits)}`;
  }
  if (error instanceof RangeError || messageOf(error).includes('opa_malloc')) {
    return 'The policy ran out of memory. Look for a very large range, or loops within loops.';
  }
  return `The policy failed: ${messageOf(error)}. Correct it, and try it with \`arch-lint policy test\`.`;
}

function load(wasm: Uint8Array, location: Location): Engine {
  try {
    return loadEngine(wasm);
  } catch (error) {
    const remedy = 'Build it with `arch-lint policy build`.';
    throw new InputError(`The policy cannot be loaded: ${messageOf(error)}. ${remedy}`, location);
  }
}

/** An engine for a user's policy, which may fail or never end. After one fault it repeats that fault at once. */
export async function loadCustomEngine(policy: CustomPolicy, settings: Settings): Promise<Engine> {
  const location = { file: policy.name };
  const engine = load(policy.wasm ?? (await compiled(policy, settings)), location);
  let fault: InputError | undefined;
  return {
    evaluate(...args) {
      if (fault) throw fault;
      try {
        // WASM runs synchronously; only the VM's watchdog can interrupt it.
        const timeout = Math.ceil(settings.limits['policy-seconds'] * 1000);
        return runInNewContext('work()', { work: () => engine.evaluate(...args) }, { timeout }) as unknown[];
      } catch (error) {
        throw (fault = new InputError(explainFault(error, settings), location));
      }
    },
  };
}
