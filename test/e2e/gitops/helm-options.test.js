import { workload } from '../../support/project.js';
import {
  application,
  chartIn,
  checked,
  findingsOf,
  fluxKustomization,
  helmRelease,
  namesOf,
  printedBy,
  repository,
} from './support.js';

const helmfile = (release, more) => ({ ...more, releases: [{ name: 'web', chart: './charts/web', ...release }] });
const inflating = (entry, more) => ({ ...more, helmCharts: [{ name: 'web', releaseName: 'web', ...entry }] });
const argo = (helm) => ({ 'argo/web.yaml': application('web', { path: 'charts/web', helm }) });

test.each([
  ['Argo CD', argo({ apiVersions: ['a.io/v1'] })],
  ['helmfile', { 'helmfile.yaml': helmfile({ apiVersions: ['a.io/v1'] }) }],
  ['Kustomize', { 'kustomization.yaml': inflating({ apiVersions: ['a.io/v1'] }) }],
])('%s tells the chart of the APIs that the release states', async (_, files) => {
  const extra = `{{ if .Capabilities.APIVersions.Has "a.io/v1" }}\n${JSON.stringify(workload({ name: 'extra' }), null, 1)}\n{{ end }}`;
  const folder = repository({ ...files, 'charts/web/templates/extra.yaml': extra });
  expect(namesOf(await checked(folder))).toEqual(['extra', 'web']);
});

test.each([
  ['Argo CD', argo({ skipSchemaValidation: true })],
  ['helmfile', { 'helmfile.yaml': helmfile({ skipSchemaValidation: true }) }],
  ['Flux', { 'cluster/web.yaml': helmRelease('web', { install: { disableSchemaValidation: true } }) }],
])('%s can turn the schema off', async (_, files) => {
  const folder = repository({ ...files, 'charts/web/values.schema.json': '{"required": ["absent"]}' });
  expect(namesOf(await checked(folder))).toEqual(['web']);
});

describe('helmCharts', () => {
  const VALUES = { note: { a: 'file', b: 'file', c: null } };

  test.each([
    [{ valuesInline: { note: { a: null } } }],
    [{ valuesInline: { note: { a: null, b: null } }, valuesFile: 'mine.yaml' }],
    [{ valuesInline: { note: { a: null } }, valuesMerge: 'replace' }],
    [{ valuesInline: { note: { c: 'inline' } }, valuesFile: 'mine.yaml', valuesMerge: 'merge' }],
  ])("that a search finds take %j and an overlay's namespace as Kustomize does", async (entry) => {
    const folder = repository({
      ...chartIn('base/charts/web'),
      'base/mine.yaml': VALUES,
      'base/kustomization.yaml': inflating(entry),
      'prod/kustomization.yaml': { namespace: 'prod', resources: ['../base'] },
    });
    const template = 'base/charts/web/templates/web.yaml';
    folder.write({ [template]: folder.read(template).replace('name: main', 'name: {{ .Release.Namespace }}') });
    const ours = (await checked(folder)).filter(({ name }) => name !== 'release-name');
    expect(ours).toEqual(printedBy(folder, 'kustomize', 'build', '--enable-helm', 'prod'));
  });
});

describe('a helmfile', () => {
  test('includes the files that a pattern names', async () => {
    const folder = repository({
      'helmfile.yaml': { helmfiles: ['releases/*.yaml'] },
      'releases/a.yaml': helmfile({ name: 'a', chart: '../charts/web' }),
    });
    expect(namesOf(await checked(folder))).toEqual(['a']);
  });

  test('that hands Helm values as flags is not checked, nor is its chart in its place', async () => {
    const folder = repository({ 'helmfile.yaml': helmfile({}, { helmDefaults: { args: ['--set a=b'] } }) });
    const report = await folder.check('-p', 'amd64');
    expect([findingsOf(report, 'unchecked-release').length, report.summary.exitCode]).toEqual([1, 2]);
  });

  test('gets the fix of a release that has no values yet', async () => {
    const folder = repository({ 'helmfile.yaml': helmfile() });
    const before = folder.read('charts/web/values.yaml');
    expect(await folder.run(['fix', '--offline', '-p', 'tainted.yml'])).toMatchObject({ status: 0 });
    expect(printedBy(folder, 'helmfile', 'template')[0].spec.template.spec.tolerations).toHaveLength(1);
    expect(folder.read('charts/web/values.yaml')).toBe(before);
  });
});

describe('a Job that needs an account', () => {
  const objects = (ofJob, ofAccount) => [
    workload({ kind: 'Job', name: 'a', metadata: { annotations: ofJob }, pod: { serviceAccountName: 'z' } }),
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'z', annotations: ofAccount } },
  ];
  const PRE_SYNC = { 'argocd.argoproj.io/hook': 'PreSync' };
  const ARGO = { 'argo/a.yaml': application('a', { path: 'apps' }) };
  const FLUX = { 'cluster/a.yaml': fluxKustomization('a', { path: './apps' }) };

  test.each([
    ['under Flux, which knows no hooks', FLUX, objects({ 'helm.sh/hook': 'pre-install' }), []],
    ['in the same wave under Argo CD, which goes by kind', ARGO, objects(PRE_SYNC, PRE_SYNC), []],
    ['before the sync', ARGO, objects(PRE_SYNC), [expect.stringMatching(/Argo CD creates.*sync wave/s)]],
  ])('%s', async (_, files, all, messages) => {
    const report = await repository({ ...files, 'apps/all.yaml': all }).check('-p', 'amd64');
    expect(report.sources.map(({ name }) => name)).toContainEqual(expect.stringMatching(/\/a$/));
    expect(findingsOf(report, 'missing-reference').map(({ message }) => message)).toEqual(messages);
  });
});

test('a chart of the checkout is still checked where a helmCharts entry pulls another of its name', async () => {
  const entry = { repo: 'https://charts.example.com', version: '2.0.0' };
  const kustomization = inflating(entry, { helmGlobals: { chartHome: '../charts' } });
  const { sources } = await repository({ 'app/kustomization.yaml': kustomization }).check('-p', 'amd64');
  expect(sources).toContainEqual({ name: 'charts/web', checked: true });
});
