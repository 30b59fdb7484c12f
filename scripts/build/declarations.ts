import { writeFileSync } from 'node:fs';
import { generateDtsBundle } from 'dts-bundle-generator';

export function writeDeclarations(): void {
  const entry = { filePath: 'src/index.ts', output: { noBanner: true, exportReferencedTypes: false } };
  const [declarations = ''] = generateDtsBundle([entry], { preferredConfigPath: 'tsconfig.json' });
  writeFileSync('dist/index.d.ts', declarations);
}
