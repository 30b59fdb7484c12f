import { changed, chartFiles, web } from '../upgrade/support.js';

const BEFORE = {
  'k8s/web.yaml': web('a'),
  'overlay/kustomization.yaml': { resources: ['db.yaml'] },
  'overlay/db.yaml': web('a', 'db'),
};
const failed = ({ failures }) => failures.map(({ source }) => source).sort();

test('a new chart takes no check from the manifests beside it', async () => {
  const { run } = changed(BEFORE, { ...chartFiles('chart', web('a')), 'k8s/web.yaml': web('b') });
  expect((await run()).findings).toMatchObject([{ rule: 'immutable-field', source: 'k8s/web.yaml' }]);
});

test('a manifest that a new kustomization loads has not lost its check', async () => {
  const { run } = changed(BEFORE, { 'kustomization.yaml': { resources: ['k8s/web.yaml'], namePrefix: 'new-' } });
  expect(failed(await run())).toEqual([]);
});

test('a change that only deletes is not headed as no change', async () => {
  const { cli } = changed(BEFORE, { 'k8s/web.yaml': null });
  const { stdout } = await cli([
    '-p',
    'amd64',
    '--base',
    'HEAD',
    '--changed',
    'HEAD',
    '--offline',
    '--format',
    'markdown',
  ]);
  expect(stdout).toMatch(/^## ➖ arch-lint: sources were only removed.*→ removed/s);
});
