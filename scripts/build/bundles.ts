import { existsSync } from 'node:fs';
import { build } from 'esbuild';

// Bundled CommonJS libraries call require for Node's own modules.
const REQUIRE =
  "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);";

/** Bundles the three doors, which share chunks and load each on first use. Returns the files that went in. */
export async function buildBundles(): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: ['src/cli.ts', 'src/index.ts', 'src/action.ts'].filter((file) => existsSync(file)),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    preserveSymlinks: true,
    metafile: true,
    banner: { js: REQUIRE },
  });
  return Object.keys(metafile.inputs);
}
