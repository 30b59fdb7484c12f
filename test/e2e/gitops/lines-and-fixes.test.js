import { application, configMap, findingsOf, fluxKustomization, helmRelease, repository } from './support.js';

const PIN = { nodeSelector: { 'kubernetes.io/arch': 'arm64' } };
const PIN_TEXT = 'nodeSelector:\n  kubernetes.io/arch: arm64\n';
const fromMap = helmRelease('web', { valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] });

describe.each([
  ['inline', 'cluster/web.yaml', { 'cluster/web.yaml': helmRelease('web', { values: PIN }) }],
  [
    'in a ConfigMap',
    'cluster/values.yaml',
    { 'cluster/web.yaml': fromMap, 'cluster/values.yaml': configMap('values', { 'values.yaml': PIN_TEXT }) },
  ],
  [
    "in a generator's file",
    'apps/values.yaml',
    {
      'cluster/apps.yaml': fluxKustomization('apps', { path: './apps' }),
      'apps/web.yaml': fromMap,
      'apps/values.yaml': PIN,
      'apps/kustomization.yaml': {
        resources: ['web.yaml'],
        configMapGenerator: [
          { name: 'values', namespace: 'apps', files: ['values.yaml'], options: { disableNameSuffixHash: true } },
        ],
      },
    },
  ],
  [
    'in a string',
    'argo/web.yaml',
    { 'argo/web.yaml': application('web', { path: 'charts/web', helm: { values: PIN_TEXT } }) },
  ],
  [
    'in a values file',
    'env/prod.yaml',
    {
      'argo/web.yaml': application('web', { path: 'charts/web', helm: { valueFiles: ['/env/prod.yaml'] } }),
      'env/prod.yaml': PIN,
    },
  ],
  [
    'in a helmfile',
    'helmfile.yaml',
    { 'helmfile.yaml': { releases: [{ name: 'web', chart: './charts/web', values: [PIN] }] } },
  ],
  [
    'in a kustomization',
    'kustomization.yaml',
    { 'kustomization.yaml': { helmCharts: [{ name: 'web', releaseName: 'web', valuesInline: PIN }] } },
  ],
])('values that are written %s', (_, file, files) => {
  test('hold the line of a finding', async () => {
    const folder = repository(files);
    const [{ location }] = findingsOf(await folder.check('-p', 'amd64'), 'arch-mismatch');
    expect(location.file).toBe(file);
    expect(folder.lineAt(location)).toContain('kubernetes.io/arch: arm64');
  });

  test('take the fix, and nothing else changes', async () => {
    const folder = repository({
      ...files,
      'tainted.yml': { name: 'pi', pools: [{ name: 'pi', arch: 'arm64', taints: ['team=blue:NoSchedule'] }] },
    });
    folder.git('add', '.');
    await folder.run(['fix', '-p', 'tainted.yml', '--offline']);
    expect(folder.git('diff', '--name-only')).toBe(file);
    expect((await folder.check('-p', 'tainted.yml')).summary).toMatchObject({ workloads: 1, errors: 0 });
  });
});

test('init gives a cluster the profile of its name, asks for the others, and turns the comment on', async () => {
  const folder = repository({
    'clusters/big/web.yaml': helmRelease('web'),
    'clusters/pi/web.yaml': helmRelease('web'),
    'pi.yaml': { extends: 'arm64' },
  });
  const { stdout } = await folder.run(['init', '--offline', '-p', 'amd64', '-p', 'pi.yaml']);
  expect(stdout).toContain("clusters/big is a cluster's entry point, with 1 release. Give it its own `profiles`");
  expect(stdout).toContain("clusters/pi is a cluster's entry point, with 1 release.\n");
  expect(folder.read('.github/workflows/arch-lint.yml')).toMatch(/only-new: true\n {10}comment: true\n$/);
  folder.write({ '.arch-lint.yaml': folder.read('.arch-lint.yaml').replace(/# profiles: .*/, 'profiles: [amd64]') });
  expect((await folder.check()).placements.map(({ source, profile }) => `${source} ${profile}`)).toEqual([
    'HelmRelease/apps/web (clusters/big) amd64',
    'HelmRelease/apps/web (clusters/pi) pi',
  ]);
});

test('an Application that a chart generates has no line, so its finding stays on that of its own chart', async () => {
  const folder = repository({
    'argo/root.yaml': application('root', { path: 'charts/apps' }),
    'charts/apps/Chart.yaml': { apiVersion: 'v2', name: 'apps', version: '1.0.0' },
    'charts/apps/templates/web.yaml': application('web', { path: 'charts/web' }),
  });
  expect(findingsOf(await folder.check('argo', '-p', 'tainted.yml'), 'untolerated-taint')).toMatchObject([
    { location: { file: 'charts/web/templates/web.yaml', line: 14 } },
  ]);
});
