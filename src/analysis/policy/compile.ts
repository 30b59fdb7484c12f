import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readTar } from '../../support/archive.ts';
import { InputError } from '../../support/errors.ts';
import { runProgram } from '../../support/process.ts';
import type { RegoFile } from '../../support/rego.ts';
import { withScratch } from '../../support/scratch.ts';
import { WASM_BUILTINS } from './builtins.ts';
import { ENTRYPOINTS } from './engine.ts';

const COMPILE_SECONDS = 120;

export async function wasmCapabilities(opa: string): Promise<string> {
  const { stdout } = await runProgram(opa, ['capabilities', '--current']);
  const all = JSON.parse(stdout.toString()) as { builtins: { name: string }[] };
  return JSON.stringify({
    ...all,
    builtins: all.builtins.filter(({ name }) => WASM_BUILTINS.has(name)),
    allow_net: [],
  });
}

/** A short error in place of Go's stack trace, if opa crashed. */
export function crashOf(stderr: string): InputError | undefined {
  const reason = /^(?:panic|fatal error): (.*)/m.exec(stderr)?.[1];
  if (reason === undefined) return undefined;
  const remedy = stderr.includes('ast/index.go')
    ? 'It cannot index a test such as `x in {null, [], {}}`. Give the collection a name, and test against that.'
    : 'Try another version of opa, or write the latest change to the Rego in another way.';
  return new InputError(`opa crashed on this policy (${reason}). ${remedy}`);
}

function compileError(output: string, files: RegoFile[]): InputError {
  const named = output
    .replace(/\S*?(\d+)\.rego/g, (whole, index: string) => files[Number(index)]?.name ?? whole)
    .trim();
  const [, index, line] = /(\d+)\.rego:(\d+)/.exec(output) ?? [];
  const file = files[Number(index)]?.name;
  const missing = /undefined function (?!data\.)([\w.]+)/.exec(output)?.[1];
  const remedy = missing
    ? `${missing} is not a built-in that WASM supports. See "Built-ins" in docs/custom-policies.md.`
    : 'Correct the Rego.';
  const cause = named.replace(/^.*?\.rego:\d+: /s, '');
  return new InputError(
    `The policy does not compile: ${cause}\n${remedy}`,
    file ? { file, line: Number(line) } : undefined,
  );
}

/** Compiles with `opa build -t wasm`, allowing only the built-ins that WASM has. */
export function compilePolicy(files: RegoFile[], opa: string): Promise<{ bundle: Buffer; wasm: Buffer }> {
  return withScratch(async (scratch) => {
    // Numbered names keep the machine's paths out of the module, so that every build gives the same bytes.
    mkdirSync(path.join(scratch, 'rego'));
    files.forEach(({ text }, index) => writeFileSync(path.join(scratch, 'rego', `${index}.rego`), text));
    writeFileSync(path.join(scratch, 'capabilities.json'), await wasmCapabilities(opa));

    const entrypoints = Object.values(ENTRYPOINTS).flatMap((name) => ['--entrypoint', name]);
    const args = ['build', '--target', 'wasm', '--capabilities', 'capabilities.json', ...entrypoints, 'rego'];
    const result = await runProgram(opa, args, { cwd: scratch, timeoutSeconds: COMPILE_SECONDS });
    if (result.exceeded) throw new InputError(`The policy did not compile in ${COMPILE_SECONDS} s. Make it smaller.`);
    if (!result.ok) throw crashOf(result.stderr) ?? compileError(result.stderr + result.stdout.toString(), files);

    const bundle = readFileSync(path.join(scratch, 'bundle.tar.gz'));
    const wasm = (await readTar(bundle, (name) => name === 'policy.wasm')).get('policy.wasm');
    if (!wasm) throw new InputError('opa wrote a bundle with no policy.wasm. Use opa 1.0 or later.');
    return { bundle, wasm };
  });
}
