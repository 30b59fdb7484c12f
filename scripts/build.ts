// Builds dist/ and the files generated from the source. With --quick, only what is needed to run.
import { mkdirSync, rmSync } from 'node:fs';
import { writeBuildId } from './build/build-id.ts';
import { buildBundles } from './build/bundles.ts';
import { buildPolicy } from './build/policy.ts';
import { writePresets } from './build/presets.ts';

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
const [rules, bundledFiles] = await Promise.all([buildPolicy(), buildBundles()]);
writePresets();
writeBuildId();

if (!process.argv.includes('--quick')) {
  (await import('./build/declarations.ts')).writeDeclarations();
  (await import('./build/licences.ts')).writeLicences(bundledFiles);
  (await import('./build/schemas.ts')).writeSchemas();
  (await import('./build/rule-reference.ts')).writeRuleReference(rules);
  (await import('./build/cli-reference.ts')).writeCliReference();
}
