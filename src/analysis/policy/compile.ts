import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readTar } from '../../support/archive.ts';
import { InputError } from '../../support/errors.ts';
import { runProgram } from '../../support/process.ts';
import type { RegoFile } from '../../support/rego.ts';
import { withScratch } from '../../support/scratch.ts';
import { ENTRYPOINTS } from './engine.ts';

const words = (text: string) => text.trim().split(/\s+/);

/**
 * What OPA's WASM modules implement themselves, and what opa-wasm adds. Any other built-in would fail
 * only when reached.
 */
export const WASM_BUILTINS = new Set(
  words(`
    assign eq equal neq gt gte lt lte plus minus mul div rem and or
    internal.member_2 internal.member_3 internal.template_string internal.print print
    rego.metadata.chain rego.metadata.rule
    abs ceil floor round to_number type_name numbers.range
    is_array is_boolean is_null is_number is_object is_set is_string
    bits.and bits.lsh bits.negate bits.or bits.rsh bits.xor
    concat contains startswith endswith indexof lower upper replace split substring format_int sprintf
    trim trim_left trim_right trim_prefix trim_suffix trim_space strings.replace_n strings.reverse
    regex.match regex.is_valid regex.find_all_string_submatch_n regex.split glob.match
    count sum product max min sort union intersection walk graph.reachable
    array.concat array.flatten array.reverse array.slice
    object.get object.keys object.filter object.remove object.union object.union_n
    base64.encode base64.decode base64.is_valid base64url.encode base64url.decode
    json.marshal json.unmarshal json.is_valid json.filter json.remove
    yaml.is_valid yaml.marshal yaml.unmarshal net.cidr_contains net.cidr_intersects
  `),
);

const COMPILE_SECONDS = 120;

export async function wasmCapabilities(opa: string): Promise<string> {
  const { stdout } = await runProgram(opa, ['capabilities', '--current']);
  const all = JSON.parse(stdout.toString()) as { builtins: { name: string }[] };
  const builtins = all.builtins.filter(({ name }) => WASM_BUILTINS.has(name));
  return JSON.stringify({ ...all, builtins, allow_net: [] });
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
  const location = file ? { file, line: Number(line) } : undefined;
  return new InputError(`The policy does not compile: ${cause}\n${remedy}`, location);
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
