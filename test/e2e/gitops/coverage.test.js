import { rmSync } from 'node:fs';
import { project, workload } from '../../support/project.js';
import { application, applicationSet, applicationSpec, findingsOf, helmRelease, REPO, repository } from './support.js';

const ARGS = ['-p', 'amd64', '--no-fixes'];
const object = (apiVersion, kind, name, spec = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'apps' },
  spec,
});
const k3sChart = (name) => object('helm.cattle.io/v1', 'HelmChart', name, { chart: name });
const unchecked = ({ sources }) => sources.filter(({ checked }) => !checked).map(({ name }) => name);

test('the releases of other tools are named as unchecked, and the manifests beside them are checked', async () => {
  const report = await project({
    'k3s/all.yaml': [k3sChart('db'), workload({ name: 'beside' })],
    'crossplane/release.yaml': object('helm.crossplane.io/v1beta1', 'Release', 'queue'),
    'crossplane/other.yaml': object('example.com/v1', 'Release', 'notes'),
    'fleet/repo.yaml': object('fleet.cattle.io/v1alpha1', 'GitRepo', 'all'),
    'fleet/cache/fleet.yaml': { helm: { chart: 'cache', repo: 'https://charts.example.com' } },
    'fleet/plain/fleet.yaml': { defaultNamespace: 'apps' },
  }).check(...ARGS);
  expect(unchecked(report).sort()).toEqual([
    'Bundle/fleet/cache/fleet.yaml',
    'GitRepo/apps/all',
    'HelmChart/apps/db',
    'Release/apps/queue',
  ]);
  expect(report.summary).toMatchObject({ workloads: 1, warnings: 4, exitCode: 0 });
});

test('loose manifests do not make up for a helmfile of which nothing was checked', async () => {
  const report = await project({
    'helmfile.yaml.gotmpl': 'releases:\n  - name: {{ env "NAME" }}\n',
    'debug.yaml': workload(),
  }).check(...ARGS);
  expect(report.failures).toMatchObject([{ message: expect.stringMatching(/^No release was checked/) }]);
});

test('a shard that has only a release which cannot be rendered passes, as the whole run does', async () => {
  const folder = project({
    'apps/db.yaml': object('helm.cattle.io/v1', 'HelmChart', 'db'),
    'apps/web.yaml': workload(),
  });
  const reports = await Promise.all(['1/2', '2/2'].map((shard) => folder.check(...ARGS, '--shard', shard)));
  expect(reports.map(({ summary }) => summary.workloads).sort()).toEqual([0, 1]);
  expect(reports.flatMap(unchecked)).toEqual(['HelmChart/apps/db']);
  expect(reports.flatMap(({ failures }) => failures)).toEqual([]);
});

test('where no release can be rendered, shards and --changed fail, as the whole run does', async () => {
  const folder = project({ 'apps/db.yaml': k3sChart('db'), 'apps/queue.yaml': k3sChart('queue') }).commitAll();
  folder.write({ 'apps/db.yaml': object('helm.cattle.io/v1', 'HelmChart', 'db', { chart: 'other' }) });
  for (const part of [[], ['--shard', '1/2'], ['--shard', '2/2'], ['--changed', 'HEAD']]) {
    const { failures } = await folder.check(...ARGS, ...part);
    expect([part, failures]).toMatchObject([part, [{ message: expect.stringMatching(/^No workload was checked/) }]]);
  }
});

test('under missingkey=error, a parameter that an ApplicationSet lacks is an error where it is read', async () => {
  const first = { list: { elements: [{ app: { name: 'a', tiers: [{ n: 1 }] }, metadata: { labels: {} } }] } };
  const second = { list: { elements: [{ tier: '{{ .app.teirs }}' }] } };
  const set = (name, text, more) =>
    applicationSet(name, {
      goTemplate: true,
      goTemplateOptions: ['missingkey=error'],
      generators: [first],
      template: { metadata: { name: `${name}-${text}` }, spec: applicationSpec({ path: 'pods' }) },
      ...more,
    });
  const report = await project({
    'pods/app.yaml': workload(),
    'argo/sets.yaml': [
      set('typo', '{{ .app.nmae | default "a" }}'),
      set('lenient', '{{ .app.nmae | default "a" }}', { goTemplateOptions: ['missingkey=zero'] }),
      set('matrix', 'a', { generators: [{ matrix: { generators: [first, second] } }] }),
      set('guarded', '{{ if hasKey . "gone" }}{{ .gone }}{{ end }}{{ dig "x" "b.c" . | normalize }}'),
      set('looped', '{{ range $tier := .app.tiers }}{{ .n }}{{ $tier.n }}{{ $.app.name }}{{ end }}'),
      set('unstated', '{{ .metadata.labels.env }}'),
    ],
  }).check(...ARGS);
  expect(report.failures).toMatchObject([
    { source: 'ApplicationSet/argocd/typo', message: expect.stringContaining('no parameter has .app.nmae') },
    { source: 'ApplicationSet/argocd/matrix', message: expect.stringContaining('no parameter has .app.teirs') },
  ]);
  expect(findingsOf(report, 'unchecked-release')).toMatchObject([{ source: 'ApplicationSet/argocd/unstated' }]);
  expect(report.placements.map(({ source }) => source.replace(/.*\//, '')).sort()).toEqual([
    'guarded-b.c',
    'lenient-a',
    'looped-11a',
  ]);
});

describe('against a base', () => {
  const app = (name) => application(name, { path: `pods/${name}` });
  const pods = (name, pod) => ({ [`pods/${name}/app.yaml`]: workload({ name, pod }) });
  const check = (folder, ...args) => folder.check(...ARGS, '--base', 'HEAD', ...args);
  const changesOf = ({ changes }) => changes.map(({ object, before, after }) => [object.name, before, after]);

  test('the workloads of a deleted release or file are removed, also under --changed', async () => {
    const folder = project({
      'argo/apps.yaml': [app('kept'), app('gone')],
      ...pods('kept'),
      ...pods('gone'),
      'loose.yaml': workload({ name: 'loose' }),
    }).commitAll();
    for (const file of ['pods/gone', 'loose.yaml']) rmSync(folder.path(file), { recursive: true });
    const report = await check(folder.write({ 'argo/apps.yaml': app('kept') }), '--changed', 'HEAD');
    expect(changesOf(report).sort()).toEqual([
      ['gone', 'fits', undefined],
      ['loose', 'fits', undefined],
    ]);
    expect(report.summary.exitCode).toBe(0);
  });

  test('a second cluster with the same releases makes no old finding new', async () => {
    const folder = project({
      'clusters/prod/apps.yaml': app('web'),
      ...pods('web', { nodeSelector: { 'kubernetes.io/arch': 'arm64' } }),
    }).commitAll();
    const report = await check(folder.write({ 'clusters/dev/apps.yaml': app('web') }));
    expect(report.findings.map(({ source }) => source)).toEqual(['Application/argocd/web (clusters/dev)']);
    expect(report.summary.preexisting).toBe(1);
  });

  test('a check is lost when a release moves out of reach, a further source does, or a file becomes a template', async () => {
    const plugin = { repoURL: REPO, path: 'pods/other', plugin: { name: 'own' } };
    const mixed = (more) => application('mixed', [plugin, { repoURL: REPO, path: 'pods/part', ...more }]);
    const folder = repository({
      'cluster/web.yaml': helmRelease('web'),
      'cluster/mixed.yaml': mixed(),
      ...pods('other'),
      ...pods('part'),
      'loose.yaml': workload({ name: 'loose' }),
    }).commitAll();
    rmSync(folder.path('charts'), { recursive: true });
    folder.write({
      'cluster/web.yaml': k3sChart('web'),
      'cluster/mixed.yaml': mixed({ targetRevision: 'v9.9.9' }),
      'loose.yaml': workload({ name: 'loose', pod: { containers: [{ image: '${IMAGE}' }] } }),
    });
    const report = await check(folder);
    expect(findingsOf(report, 'unchecked-release')).toMatchObject([
      { source: 'Application/argocd/mixed', level: 'error' },
      { source: 'HelmChart/apps/web', level: 'error' },
    ]);
    expect(report.failures).toMatchObject([{ source: 'loose.yaml', location: { file: 'loose.yaml' } }]);
    expect(report.changes.filter(({ after }) => after === undefined)).toEqual([]);
  });
});
