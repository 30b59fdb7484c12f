import { chmodSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'rolldown';
import * as yaml from 'yaml';

// Unlike its CommonJS build, this one loads as a single small file.
const YAML_SOURCE = 'node_modules/yaml/browser/index.js';

/**
 * `yaml` gives positions, which a clean run never asks for; but it is called synchronously, so the source cannot
 * import it on demand. This stands in for it, and loads it when one of its exports is first read.
 */
const yamlOnDemand: Plugin = {
  name: 'yaml-on-demand',
  resolveId(id) {
    if (id === 'yaml') return 'yaml-on-demand.cjs';
    return id === './yaml-library.js' ? { id, external: true } : null;
  },
  load(id) {
    if (id !== 'yaml-on-demand.cjs') return null;
    return `let library;
      for (const name of ${JSON.stringify(
        Object.keys(yaml)
          .filter((name) => /^\w+$/.test(name) && name !== 'default')
          .sort(),
      )}) {
        Object.defineProperty(exports, name, { enumerable: true, get: () => (library ??= require('./yaml-library.js'))[name] });
      }`;
  },
};

/**
 * Bundles the three doors, which share chunks and load each on first use. Returns the files that went in.
 * The output is CommonJS, since Node starts it and loads its chunks much sooner than it does ES modules.
 */
export async function buildBundles(): Promise<string[]> {
  const { output } = await build({
    input: { cli: 'src/cli.ts', index: 'src/index.ts', action: 'src/action.ts', 'chunks/yaml-library': YAML_SOURCE },
    platform: 'node',
    transform: { target: 'node20' },
    resolve: { symlinks: false },
    plugins: [yamlOnDemand],
    output: {
      dir: 'dist',
      format: 'cjs',
      chunkFileNames: 'chunks/[name].js',
      // Every check loads all that check.ts imports, and one file loads sooner than twenty.
      codeSplitting: { groups: [{ name: 'core', test: /src[\\/](?:commands[\\/]check|report[\\/]text)\.ts$/ }] },
      dynamicImportInCjs: false,
      exports: 'named',
      minify: true,
      strict: true,
    },
  });
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  chmodSync('dist/cli.js', 0o755);
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}
