import { uniq } from 'es-toolkit';
import { groupBy } from '../../src/support/data.ts';
import type { RegoFile } from '../../src/support/rego.ts';

const PACKAGE = /^package .*\n/m;
const IMPORT = /^import .*\n/gm;

function merge(files: [RegoFile, ...RegoFile[]]): RegoFile {
  const [first] = files;
  if (files.length === 1) return first;
  const imports = uniq(files.flatMap(({ text }) => text.match(IMPORT) ?? []));
  const rules = files.map(({ text }) => text.split(PACKAGE)[1]?.replace(IMPORT, '')).join('');
  for (const line of imports) {
    const name = /(\w+)\n/.exec(line)?.[1];
    if (new RegExp(`^(?:default )?${name}\\b`, 'm').test(rules))
      throw new Error(`${first.name}: rename the rule ${name}, which an import would hide`);
  }
  return {
    name: `${first.name}, merged with its package`,
    text: [PACKAGE.exec(first.text)?.[0], ...imports, rules].join(''),
  };
}

/** One file for each package. opa orders a rule's definitions at random when they span files, and the WASM would differ. */
export function mergePackages(files: RegoFile[]): RegoFile[] {
  return [...groupBy(files, ({ text }) => PACKAGE.exec(text)?.[0]).values()].map(merge);
}
