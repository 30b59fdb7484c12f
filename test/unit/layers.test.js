// ESLint keeps the layers apart and files out of circles. It knows nothing of circles among folders.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { PROJECT } from '../support/tools.js';

const SOURCE = path.join(PROJECT, 'src');

/** For each folder, the others that it imports, each with one import that shows it. */
function folderImports() {
  const imports = new Map();
  for (const file of readdirSync(SOURCE, { recursive: true }).filter((name) => name.endsWith('.ts'))) {
    const folder = path.dirname(file);
    const others = imports.get(folder) ?? new Map();
    for (const { fileName } of ts.preProcessFile(readFileSync(path.join(SOURCE, file), 'utf8')).importedFiles) {
      const target = path.join(folder, fileName);
      if (fileName.startsWith('.') && path.dirname(target) !== folder)
        others.set(path.dirname(target), `${file} → ${target}`);
    }
    imports.set(folder, others);
  }
  return imports;
}

function circlesIn(imports) {
  const circles = [];
  const done = new Set();
  const visit = (folder, trail) => {
    const start = trail.findIndex((step) => step.folder === folder);
    if (start >= 0) return circles.push(trail.slice(start).map(({ why }) => why));
    if (done.has(folder)) return;
    for (const [other, why] of imports.get(folder) ?? []) visit(other, [...trail, { folder, why }]);
    done.add(folder);
  };
  for (const folder of imports.keys()) visit(folder, []);
  return circles;
}

test('no folders import each other in a circle', () => {
  const imports = folderImports();
  expect(imports.get('commands').has('config')).toBe(true);
  expect(circlesIn(imports)).toEqual([]);
});

test('a circle would be found', () => {
  const imports = folderImports();
  imports.get('support').set('commands', 'support/a.ts → commands/b.ts');
  expect(circlesIn(imports).flat()).toContain('support/a.ts → commands/b.ts');
});
