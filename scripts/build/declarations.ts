import { readFileSync, writeFileSync } from 'node:fs';
import ts from 'typescript';

/** The library's types. The entry point's signature uses only api.ts, so these two files are all that it needs. */
export function writeDeclarations(): void {
  for (const [name, file] of Object.entries({ index: 'src/index.ts', api: 'src/model/api.ts' })) {
    const { outputText } = ts.transpileDeclaration(readFileSync(file, 'utf8'), { fileName: `${name}.ts` });
    writeFileSync(`build/${name}.d.ts`, outputText.replaceAll('./model/api.ts', './api.js'));
  }
}
