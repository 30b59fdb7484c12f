// Builds dist/. With --all, also the schemas and the reference pages that are generated from the source.
import { mkdirSync, rmSync } from 'node:fs';
import { writeBuildId } from './build/build-id.ts';
import { buildBundles } from './build/bundles.ts';
import { writeDeclarations } from './build/declarations.ts';
import { writeLicences } from './build/licences.ts';
import { buildPolicy } from './build/policy.ts';
import { writePresets } from './build/presets.ts';

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
const [rules, bundledFiles] = await Promise.all([buildPolicy(), buildBundles()]);
writePresets();
writeBuildId();
writeDeclarations();
writeLicences(bundledFiles);

if (process.argv.includes('--all')) {
  (await import('./build/schemas.ts')).writeSchemas();
  (await import('./build/rule-reference.ts')).writeRuleReference(rules);
  (await import('./build/cli-reference.ts')).writeCliReference();
}
