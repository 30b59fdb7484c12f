import { readFileSync } from 'node:fs';
import { startCraneRegistry } from '../image/support/crane.js';
import { serve } from '../source/support.js';
import { chartYaml, project, toYaml } from '../../support/project.js';
import { application, chartIn, fluxSource, helmRelease, run } from './support.js';

const PINNED = { 'values.yaml': { image: 'example.com/app:1', nodeSelector: { 'kubernetes.io/arch': 'amd64' } } };
let registry, server, oci;

// Version 2 pins its pod to amd64.
beforeAll(async () => {
  const charts = project({ ...chartIn('one'), ...chartIn('two', PINNED, { version: '2.0.0' }) });
  run(charts, 'helm', 'package', 'one', 'two');
  run(charts, 'helm', 'repo', 'index', '.');
  server = await serve((request, response) => response.end(readFileSync(charts.path(request.url))));
  registry = await startCraneRegistry();
  oci = `oci://${registry.host}/charts`;
  for (const version of ['1.0.0', '2.0.0']) run(charts, 'helm', 'push', `web-${version}.tgz`, oci, '--plain-http');
});
afterAll(() => Promise.all([server.close(), registry.stop()]));

const fromRepository = (version, name = 'web') =>
  helmRelease(name, {
    chart: { spec: { chart: 'web', version, sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
  });
const helmRepository = (url, type) => fluxSource('HelmRepository', 'charts', { url, type });

async function check(folder, ...args) {
  const { stdout } = await folder.run(['-p', 'arm64', '--no-fixes', '--format', 'json', ...args], {
    env: { ARCH_LINT_CACHE: folder.path('.cache') },
  });
  return JSON.parse(stdout);
}

const DECLARATIONS = {
  'a HelmRepository': (version) => ({ 'web.yaml': [helmRepository(server.url), fromRepository(version)] }),
  'a HelmRepository of type oci': (version) => ({ 'web.yaml': [helmRepository(oci, 'oci'), fromRepository(version)] }),
  'an OCIRepository': (tag) => ({
    'web.yaml': [
      fluxSource('OCIRepository', 'web', { url: `${oci}/web`, ref: { tag } }),
      helmRelease('web', { chart: undefined, chartRef: { kind: 'OCIRepository', name: 'web' } }),
    ],
  }),
  'an Application': (targetRevision) => ({
    'web.yaml': application('web', { repoURL: server.url, chart: 'web', targetRevision }),
  }),
  'a helmfile': (version) => ({
    'helmfile.yaml': {
      repositories: [{ name: 'team', url: server.url }],
      releases: [{ name: 'web', chart: 'team/web', version }],
    },
  }),
  'a kustomization': (version) => ({
    'kustomization.yaml': { helmCharts: [{ name: 'web', repo: server.url, version }] },
  }),
  'the config': (version) => ({
    '.arch-lint.yaml': { sources: [{ chart: 'web', repository: server.url, version, values: [{ note: 'mine' }] }] },
  }),
};

test.each(Object.keys(DECLARATIONS))('a bump of the chart in %s shows what the new version breaks', async (name) => {
  const folder = project({ '.gitignore': '.cache', ...DECLARATIONS[name]('1.0.0') });
  folder.commitAll();
  expect((await check(folder)).summary).toMatchObject({ workloads: 1, errors: 0, exitCode: 0 });
  expect(folder.git('status', '--porcelain')).toBe('');

  folder.write(DECLARATIONS[name]('2.0.0'));
  expect((await check(folder, '--base', 'HEAD')).summary).toMatchObject({ errors: 1, preexisting: 0, exitCode: 1 });
  folder.git('commit', '-am', 'two');
  expect((await check(folder, '--base', 'HEAD')).summary).toMatchObject({ errors: 0, preexisting: 1, exitCode: 0 });
});

test('a version is fetched once for all its releases, and then serves offline', async () => {
  const folder = project({
    'web.yaml': [helmRepository(server.url), fromRepository('1.0.0', 'a'), fromRepository('1.0.0', 'b')],
  });
  server.requests.length = 0;
  await check(folder);
  expect((await check(folder, '--offline')).summary.workloads).toBe(2);
  expect(server.requests.filter((url) => url.endsWith('.tgz'))).toEqual(['/web-1.0.0.tgz']);
});

test('a mirror in the config stands in for a repository', async () => {
  const folder = project({
    '.arch-lint.yaml': { charts: { 'http://charts.apps.svc': oci } },
    'web.yaml': [helmRepository('http://charts.apps.svc'), fromRepository('2.0.0')],
  });
  expect((await check(folder)).summary).toMatchObject({ workloads: 1, errors: 1 });
});

test('a range takes the highest version that it allows', async () => {
  const errorsOf = async (range) => (await check(project(DECLARATIONS['a HelmRepository'](range)))).summary.errors;
  expect([await errorsOf('1.x'), await errorsOf('>=1.0.0')]).toEqual([0, 1]);
});

test('a version that does not exist is a failure on its line', async () => {
  const folder = project(DECLARATIONS['a HelmRepository']('3.0.0'));
  const { failures } = await check(folder);
  expect(failures).toHaveLength(1);
  expect(folder.lineAt(failures[0].location)).toContain('3.0.0');
  expect(failures[0].message).toContain('`charts` can name a mirror');
});

test.each([[{ chart: 'web' }], [{ path: '.', version: '1' }], [{}]])(
  'a source of %j in the config is refused',
  async (source) => {
    const { status, stderr } = await project({ '.arch-lint.yaml': toYaml({ sources: [source] }) }).run([
      '-p',
      'arm64',
      '--offline',
    ]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/\.arch-lint\.yaml:2: Give a source either/)]);
  },
);

test('the cache sees a new version of a dependency whose chart is at another git revision', async () => {
  const charts = project({ ...chartIn('one'), ...chartIn('two', PINNED, { version: '1.1.0' }) });
  const publish = (chart) => [run(charts, 'helm', 'package', chart), run(charts, 'helm', 'repo', 'index', '.')];
  const own = await serve((request, response) => response.end(readFileSync(charts.path(request.url))));
  onTestFinished(own.close);
  const folder = project({
    'outer/Chart.yaml': chartYaml('outer', { dependencies: [{ name: 'web', repository: own.url, version: '1.x' }] }),
    'web.yaml': application('web', { path: 'outer', targetRevision: 'v1' }),
  }).commitAll();
  folder.git('tag', 'v1');
  publish('one');
  expect((await check(folder, 'web.yaml')).summary).toMatchObject({ workloads: 1, errors: 0 });
  publish('two');
  expect((await check(folder, 'web.yaml')).summary).toMatchObject({ workloads: 1, errors: 1 });
});

test('--changed sees an edit of a stand-in, behind a dependency that is not downloaded yet', async () => {
  const dependencies = [
    { name: 'web', repository: server.url, version: '1.0.0' },
    { name: 'db', repository: 'https://charts.example.com', version: '1.0.0' },
  ];
  const folder = project({
    '.arch-lint.yaml': { charts: { 'https://charts.example.com': 'copies' }, exclude: ['copies'] },
    'outer/Chart.yaml': chartYaml('outer', { dependencies }),
    ...chartIn('copies/db', {}, { name: 'db' }),
  }).commitAll();
  folder.write({ 'copies/db/values.yaml': PINNED['values.yaml'] });
  expect((await check(folder, '--changed', 'HEAD')).summary).toMatchObject({ unchanged: 0, exitCode: 1 });
});
