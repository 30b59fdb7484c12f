import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, type Plugin } from 'rolldown';

const MOST_FILES = 20;
const MOST_LAZY_IMPORTS = 10;

/** As JavaScript, the API's table takes several times as long to parse. */
const tableAsJson: Plugin = {
  name: 'table-as-json',
  load(id) {
    if (path.basename(id) !== 'kubernetes.json') return undefined;
    const json = JSON.stringify(JSON.parse(readFileSync(id, 'utf8')));
    return { code: `export default JSON.parse(${JSON.stringify(json)});`, moduleType: 'js' };
  },
};

/**
 * Bundles the three doors, which share chunks. Returns the files that went in.
 * The output is CommonJS, since Node starts it and loads its chunks much sooner than it does ES modules.
 */
export async function buildBundles(): Promise<string[]> {
  const { output } = await build({
    input: { cli: 'src/cli.ts', index: 'src/index.ts', action: 'src/action.ts' },
    platform: 'node',
    plugins: [tableAsJson],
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
      charset: 'ascii',
      strict: true,
    },
  });
  const chunks = output.filter((file) => file.type === 'chunk');
  const lazy = new Set(chunks.flatMap(({ dynamicImports }) => dynamicImports));
  if (chunks.length > MOST_FILES || lazy.size > MOST_LAZY_IMPORTS)
    throw new Error(`The bundle has ${chunks.length} files and ${lazy.size} lazy imports. Import more statically.`);
  // Loading the command or the action runs it.
  const stray = chunks.find(({ imports }) => imports.some((name) => /^(cli|action)\.js$/.test(name)));
  if (stray) throw new Error(`${stray.fileName} would load an entry file.`);
  writeFileSync('build/package.json', '{ "type": "commonjs" }\n');
  chmodSync('build/cli.js', 0o755);
  return chunks.flatMap(({ moduleIds }) => moduleIds);
}
