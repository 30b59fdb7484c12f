import { chmodSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';

/**
 * Bundles the three doors, which share chunks and load each on first use. Returns the files that went in.
 * The output is CommonJS, since Node starts it and loads its chunks much sooner than it does ES modules.
 */
export async function buildBundles(): Promise<string[]> {
  const { output } = await build({
    input: { cli: 'src/cli.ts', index: 'src/index.ts', action: 'src/action.ts' },
    platform: 'node',
    transform: { target: 'node20' },
    // The build of `yaml` for browsers is made of ES modules, so what we do not use of it is left out.
    resolve: { symlinks: false, alias: { yaml: path.resolve('node_modules/yaml/browser/index.js') } },
    output: {
      dir: 'build',
      format: 'cjs',
      chunkFileNames: 'chunks/[name].js',
      dynamicImportInCjs: false,
      exports: 'named',
      minify: true,
      strict: true,
    },
  });
  // Loading the command or the action runs it.
  const stray = output.find(
    (file) => file.type === 'chunk' && file.imports.some((name) => /^(cli|action)\.js$/.test(name)),
  );
  if (stray) throw new Error(`${stray.fileName} would load an entry file.`);
  writeFileSync('build/package.json', '{ "type": "commonjs" }\n');
  chmodSync('build/cli.js', 0o755);
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}
