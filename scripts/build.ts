// Builds into build/. With --all, also writes what is committed: dist/, the schemas and the reference pages.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { writeBuildId } from './build/build-id.ts';
import { buildBundles } from './build/bundles.ts';
import { writeDeclarations } from './build/declarations.ts';
import { writeLicences } from './build/licences.ts';
import { buildPolicy } from './build/policy.ts';
import { writePresets } from './build/presets.ts';

rmSync('build', { recursive: true, force: true });
mkdirSync('build');
const [rules, bundledFiles] = await Promise.all([buildPolicy(), buildBundles()]);
writePresets();
writeBuildId();
writeDeclarations();
writeLicences(bundledFiles);

if (process.argv.includes('--all')) {
  rmSync('dist', { recursive: true, force: true });
  cpSync('build', 'dist', { recursive: true });
  (await import('./build/schemas.ts')).writeSchemas();
  (await import('./build/reference/write.ts')).writeReference(rules);
}
