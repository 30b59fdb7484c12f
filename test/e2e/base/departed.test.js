import { application, helmRelease, OWN_SOURCE } from '../gitops/support.js';
import { changed, chartFiles, claim, web } from '../upgrade/support.js';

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

test('a deleted release is no error, and the report names the data that goes with it', async () => {
  const kept = claim('kept, annotations: {helm.sh/resource-policy: keep}');
  const before = {
    ...chartFiles('web', `${claim('data')}---\n${kept}`),
    'cluster/web.yaml': helmRelease('web', { chart: { spec: { chart: 'web', sourceRef: OWN_SOURCE } } }),
    'cluster/other.yaml': web('a'),
  };
  const { run } = changed(before, { 'cluster/web.yaml': null });
  const { notes, summary } = await run({ paths: ['cluster'] });
  expect(summary.exitCode).toBe(0);
  expect(notes).toMatchObject([
    { source: 'HelmRelease/apps/web', message: expect.stringMatching(/hold: PersistentVolumeClaim data\.$/) },
  ]);
});

test('a deleted Application takes what Argo CD deletes, which is not what it prunes', async () => {
  const marks = {
    unmarked: '',
    unpruned: 'argocd.argoproj.io/sync-options: Prune=false',
    undeleted: 'argocd.argoproj.io/sync-options: Delete=false',
    kept: 'helm.sh/resource-policy: keep',
  };
  const declared = application('db', { path: 'db' });
  const before = {
    'db/all.yaml': Object.entries(marks)
      .map(([name, mark]) => claim(`${name}, annotations: {${mark}}`))
      .join('---\n'),
    'cluster/db.yaml': { ...declared, spec: { ...declared.spec, syncPolicy: { automated: { prune: true } } } },
    'cluster/other.yaml': web('a'),
  };
  const { notes } = await changed(before, { 'cluster/db.yaml': null }).run({ paths: ['cluster'] });
  expect(notes.flatMap(({ message }) => message.match(/(?<=PersistentVolumeClaim )\w+/g))).toEqual([
    'unmarked',
    'unpruned',
  ]);
});

test('a run that checks nothing says why, though the base hides the finding', async () => {
  const chart = { apiVersion: 'helm.cattle.io/v1', kind: 'HelmChart', metadata: { name: 'db' }, spec: { chart: 'db' } };
  const { findings, failures } = await changed({ 'db.yaml': chart }, {}).run();
  expect(findings).toEqual([]);
  expect(failures).toMatchObject([{ message: expect.stringMatching(/db was not checked: .*k3s/) }]);
});
