import { readFileSync } from 'node:fs';

let policy;

/** V8 compiles the same WASM only once for as long as somebody holds on to it. */
export function holdPolicy() {
  policy ??= new WebAssembly.Module(readFileSync(new URL('../../../build/policy.wasm', import.meta.url)));
}

export function replaceEnvironment(variables) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) if (value !== undefined) process.env[name] = value;
}
