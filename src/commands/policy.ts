import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { compilePolicy, crashOf, wasmCapabilities } from '../analysis/policy/compile.ts';
import { withFramework } from '../analysis/policy/custom-engine.ts';
import { readCustomPolicies } from '../config/policies/custom.ts';
import type { CustomPolicy } from '../model/rule.ts';
import { InputError } from '../support/errors.ts';
import { runProgram } from '../support/process.ts';
import { withScratch } from '../support/scratch.ts';
import { OPA } from '../support/tools/catalog.ts';
import { findTool } from '../support/tools/find.ts';

async function looseRego(paths: string[]): Promise<CustomPolicy> {
  const [policy] = await readCustomPolicies(
    paths.map((item) => path.resolve(item)),
    process.cwd(),
  );
  if (policy && !policy.wasm) return policy;
  const location = policy && { file: policy.name };
  throw new InputError('This is a bundle already. Name the Rego that it was built from.', location);
}

export async function buildBundle(paths: string[], options: { offline?: boolean }) {
  const { files, rules } = await looseRego(paths);
  const { bundle } = await compilePolicy(withFramework(files), await findTool(OPA, options));
  return { bundle, rules };
}

/** Runs `opa test` with the library, and with only the built-ins that the rules will have as WASM. */
export async function testPolicy(paths: string[], options: { offline?: boolean }) {
  await looseRego(paths);
  const opa = await findTool(OPA, options);
  return withScratch(async (scratch) => {
    const library = path.join(scratch, 'library');
    const capabilities = path.join(scratch, 'capabilities.json');
    mkdirSync(library);
    withFramework([]).forEach(({ text }, index) => writeFileSync(path.join(library, `${index}.rego`), text));
    writeFileSync(capabilities, await wasmCapabilities(opa));
    // To opa, C:\folder means the folder \folder mounted at data.C; a path with no drive avoids that.
    const folders = [library, ...paths].map((folder) => path.relative('.', folder) || '.');
    const skipData = ['*.yaml', '*.yml', '*.json'].flatMap((pattern) => ['--ignore', pattern]);
    const args = ['test', '--capabilities', capabilities, ...skipData, '--', ...folders];
    const { ok, stdout, stderr } = await runProgram(opa, args);
    const crash = crashOf(stderr);
    if (crash) throw crash;
    const output = stdout.toString() + stderr;
    if (ok && !output.includes('PASS'))
      throw new InputError('No test was found. Add test_ rules in a file named *_test.rego.');
    return { passed: ok, output };
  });
}
