import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import typescript from 'typescript-eslint';

const BASE = ['support', 'model'];
const INPUT = [...BASE, 'config', 'images', 'render'];

/** What each folder of src/ may import. docs/architecture.md says what each holds. */
const LAYERS = {
  support: [],
  model: ['support'],
  config: BASE,
  images: BASE,
  render: BASE,
  sources: [...BASE, 'render'],
  analysis: [...BASE, 'render'],
  probe: [...BASE, 'render', 'sources', 'analysis'],
  fix: [...BASE, 'render', 'sources', 'analysis', 'probe'],
  report: BASE,
  commands: [...INPUT, 'sources', 'analysis', 'probe', 'fix', 'report'],
  hosts: [...BASE, 'config', 'report', 'commands'],
};

const zones = Object.entries(LAYERS).map(([folder, allowed]) => ({
  target: `./src/${folder}`,
  from: './src',
  except: [folder, ...allowed].map((name) => `./${name}`),
  message: `${folder}/ may import only ${[folder, ...allowed].join(', ')}.`,
}));

export default defineConfig(
  { ignores: ['build', 'dist', 'coverage'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'smart'] } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/no-non-null-assertion': 'error' },
  },
  {
    files: ['src/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.js', '.json'] })],
    },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones }],
      'import-x/no-cycle': ['error', { ignoreExternal: true, includeTypes: true }],
      'no-restricted-syntax': [
        'error',
        { selector: 'ImportExpression[source.value=/^\\./]', message: 'Import our own modules statically.' },
      ],
      'no-restricted-imports': ['error', { name: 'node:v8', message: 'Leave V8 at its defaults.' }],
    },
  },
  { files: ['test/**'], languageOptions: { globals: globals.vitest } },
);
