import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';

/**
 * Bundles the three doors, which share chunks and load each on first use. Returns the files that went in.
 * The output is CommonJS, since Node starts it and loads its chunks much sooner than it does ES modules.
 */
export async function buildBundles(): Promise<string[]> {
  const { output } = await build({
    input: ['src/cli.ts', 'src/index.ts', 'src/action.ts'],
    platform: 'node',
    transform: { target: 'node20' },
    // Unlike its CommonJS build, this one can be cut down to what is used.
    resolve: { alias: { yaml: path.resolve('node_modules/yaml/browser/index.js') }, symlinks: false },
    output: {
      dir: 'dist',
      format: 'cjs',
      chunkFileNames: 'chunks/[name].js',
      dynamicImportInCjs: false,
      minify: true,
      strict: true,
    },
  });
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  chmodSync('dist/cli.js', 0o755);
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}
