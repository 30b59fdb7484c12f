import { readFileSync, writeFileSync } from 'node:fs';
import ts from 'typescript';

/** The library's types. The entry point's signature uses only api.ts, so these two files are all that it needs. */
export function writeDeclarations(): void {
  for (const name of ['index', 'api']) {
    const { outputText } = ts.transpileDeclaration(readFileSync(`src/${name}.ts`, 'utf8'), { fileName: `${name}.ts` });
    writeFileSync(`dist/${name}.d.ts`, outputText.replaceAll('./api.ts', './api.js'));
  }
}
