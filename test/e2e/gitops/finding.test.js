// Whatever is declared is found.
import { chartYaml, toYaml, workload } from '../../support/project.js';
import {
  application,
  applicationSet,
  applicationSpec,
  chartIn,
  checked,
  findingsOf,
  fluxKustomization,
  fluxSource,
  helmRelease,
  namesOf,
  noteOf,
  repository,
} from './support.js';

test("a named chart's Applications are followed from each scenario and subchart", async () => {
  const folder = repository({
    'root/Chart.yaml': chartYaml('root'),
    'root/values.yaml': { app: 'plain' },
    'root/ci/other-values.yaml': { app: 'other' },
    'root/templates/app.yaml': application('x{{ .Values.app }}', { path: 'charts/web' }),
    'root/charts/sub/Chart.yaml': chartYaml('sub'),
    'root/charts/sub/templates/app.yaml': application('inner', { path: 'charts/web' }),
  });
  expect(namesOf(await checked(folder, 'root'))).toEqual(['inner', 'xother', 'xplain']);
});

test('a helmfile is known by its content, and its namesakes are two releases', async () => {
  const web = (a) => ({ name: 'web', chart: '../charts/web', values: [{ note: { a } }] });
  const folder = repository({ 'deploy/prod.yaml': { releases: [web('one'), web('two')] } });
  expect((await checked(folder)).map((own) => noteOf(own).a).sort()).toEqual(['one', 'two']);
});

test('a change that makes a helmfile a template has lost its releases', async () => {
  const releases = [{ name: 'web', chart: './charts/web' }];
  const folder = repository({ 'helmfile.yaml': { releases } }).commitAll();
  folder.git('mv', 'helmfile.yaml', 'helmfile.yaml.gotmpl');
  folder.write({ 'helmfile.yaml.gotmpl': toYaml({ releases }).replace('web', '{{ env "NAME" }}') });
  const report = await folder.check('-p', 'amd64', '--base', 'HEAD');
  expect(findingsOf(report, 'unchecked-release')).toMatchObject([{ level: 'error' }]);
});

test('a named release is checked though nothing loads it', async () => {
  const folder = repository({
    'cluster/apps.yaml': fluxKustomization('apps', { path: './apps' }),
    'apps/kustomization.yaml': { resources: ['on.yaml'] },
    'apps/on.yaml': helmRelease('loaded'),
    'apps/off.yaml': helmRelease('idle'),
  });
  expect(namesOf(await checked(folder, 'apps/off.yaml'))).toEqual(['idle']);
});

test('a loop through the entry point is a failure that names it', async () => {
  const deploying = (name, path) => fluxKustomization(name, { path });
  const folder = repository({ 'cluster/a.yaml': deploying('a', 'apps'), 'apps/b.yaml': deploying('b', 'cluster') });
  expect((await folder.check('-p', 'amd64')).failures).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/in a loop: (a → b → a|b → a → b)/) }),
  );
});

test('an ApplicationSet of exactly the limit is within it', async () => {
  const folder = repository({
    'argo/set.yaml': applicationSet('set', {
      generators: [{ list: { elements: ['a', 'b', 'c'].map((name) => ({ name })) } }],
      template: { metadata: { name: '{{name}}' }, spec: applicationSpec({ path: 'apps' }) },
    }),
    'apps/app.yaml': workload(),
  });
  expect(await checked(folder, 'argo', '--limit', 'releases=3')).toHaveLength(3);
});

test("--arch-table with no path checks the config's sources too", async () => {
  const folder = repository({
    '.arch-lint.yaml': { sources: [{ path: 'app.yaml' }] },
    'app.yaml': workload(),
    'table.yaml': { urls: { amd64: 'a', arm64: 'b' } },
  });
  const { sources } = await folder.check('-p', 'amd64', '--arch-table', 'table.yaml');
  expect(sources.map(({ name }) => name)).toEqual(['app.yaml', 'table.yaml']);
});

test('a chart of the checkout stands in for an address, but not for another version', async () => {
  const of = (name, version) =>
    helmRelease(name, {
      chart: { spec: { chart: 'web', version, sourceRef: { kind: 'HelmRepository', name: 'far' } } },
    });
  const report = await repository({
    '.arch-lint.yaml': { charts: { 'https://charts.example.com': 'charts' } },
    'cluster/all.yaml': [
      fluxSource('HelmRepository', 'far', { url: 'https://charts.example.com/' }),
      of('same', '1.x'),
      of('bumped', '2.0.0'),
    ],
  }).check('cluster', '-p', 'amd64');
  expect(report.placements.map(({ object }) => object.name)).toEqual(['same']);
  expect(findingsOf(report, 'unchecked-release')).toMatchObject([
    { message: expect.stringContaining('it is version 1.0.0, and not 2.0.0') },
  ]);
});

describe('a pod that the cluster decides on', () => {
  const job = toYaml(workload({ kind: 'Job', name: 'late', pod: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } } }));
  const behind = (condition, more = {}) =>
    repository({
      'cluster/all.yaml': [helmRelease('flux'), application('argo', { path: 'charts/web' })],
      ...chartIn('charts/web', { 'templates/job.yaml': `{{ if ${condition} }}\n${job}{{ end }}`, ...more }),
    });
  const said = async (folder) =>
    (await folder.check('cluster', '-p', 'arm64', '--no-fixes')).findings.map(({ source, rule }) => [source, rule]);
  const cellOf = async (folder) => {
    const args = ['matrix', 'charts/web', '-p', 'arm64', '--offline', '--format', 'json'];
    return JSON.parse((await folder.run(args)).stdout).cells.find(({ source }) => source === 'charts/web');
  };

  test('by a lookup is unchecked under Flux, and never there under Argo CD', async () => {
    expect(await said(behind('lookup "v1" "Secret" "a" "b"'))).toEqual([
      ['HelmRelease/apps/flux', 'unchecked-workload'],
    ]);
  });

  test('by an upgrade is checked under Flux and in the matrix, and never there under Argo CD', async () => {
    const folder = behind('.Release.IsUpgrade');
    expect(await said(folder)).toEqual([['HelmRelease/apps/flux', 'arch-mismatch']]);
    expect(await cellOf(folder)).toMatchObject({ status: 'no', reasons: [expect.stringContaining('Job late')] });
  });

  test('is unchecked if the upgrade does not render', async () => {
    const guard = '{{ if .Release.IsUpgrade }}{{ fail "Give the old password" }}{{ end }}';
    const folder = behind('.Release.IsUpgrade', { 'templates/guard.yaml': guard });
    expect(await said(folder)).toEqual([['HelmRelease/apps/flux', 'unchecked-workload']]);
    expect(await cellOf(folder)).toMatchObject({ status: 'unknown' });
  });
});
