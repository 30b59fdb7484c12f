import { changed, chartFiles, web } from '../upgrade/support.js';

const BEFORE = {
  'k8s/web.yaml': web('a'),
  'overlay/kustomization.yaml': { resources: ['db.yaml'] },
  'overlay/db.yaml': web('a', 'db'),
};
const failed = ({ failures }) => failures.map(({ source }) => source).sort();

test('what the search skips for a new chart is still checked, unless it is excluded', async () => {
  const { run, write } = changed(BEFORE, { ...chartFiles('chart', web('a')), 'k8s/web.yaml': web('b') });
  const kept = ({ notes }) => notes.flatMap(({ source, message }) => (message.includes('now skips it') ? source : []));
  const report = await run();
  expect(report.findings).toMatchObject([{ rule: 'immutable-field', source: 'k8s/web.yaml' }]);
  expect(kept(report).sort()).toEqual(['k8s/web.yaml', 'overlay']);
  expect(kept(await run({ paths: ['.', 'k8s'] }))).toEqual(['overlay']);
  write({ '.arch-lint.yaml': { exclude: ['k8s', 'overlay'] } });
  expect((await run()).summary.exitCode).toBe(0);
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
