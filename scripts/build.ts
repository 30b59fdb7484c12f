// Builds dist/: the policy as WASM, its rules' metadata, and the bundles.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { compilePolicy, regoFilesIn } from '../src/policy/compile.ts';
import { readRules } from '../src/policy/metadata.ts';
import { readCache, writeCache } from '../src/support/cache.ts';
import { OPA } from '../src/tools/catalog.ts';
import { pinnedTool } from '../src/tools/find.ts';

const rego = regoFilesIn('policies', 'policies');
const key = JSON.stringify([OPA.version, rego]);
const wasm = readCache('build', key) ?? (await compilePolicy(rego, await pinnedTool(OPA))).wasm;
writeCache('build', key, wasm);

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
writeFileSync('dist/policy.wasm', wasm);
writeFileSync('dist/rules.json', JSON.stringify(readRules(rego, true)));

await build({
  entryPoints: ['src/cli.ts', 'src/index.ts', 'src/action.ts'].filter((file) => existsSync(file)),
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
});
