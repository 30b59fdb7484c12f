import { APP_IMAGE, chartYaml, toYaml } from '../../support/project.js';
import { application, fluxKustomization, helmRelease, OWN_SOURCE } from '../gitops/support.js';
import { changed, chartFiles, claim, job, mounting, object, problemsOf, web } from './support.js';

const synced = (name, syncPolicy) => {
  const declared = application(name, { path: name });
  return { ...declared, spec: { ...declared.spec, syncPolicy } };
};
const annotated = (text) => `name: seed, annotations: {${text}}`;
const FORCED = 'argocd.argoproj.io/sync-options: "Force=true,Replace=true"';
const REPLACED = 'argocd.argoproj.io/sync-options: Replace=true';
const other = object('ConfigMap', 'other');
const using = web('a', 'a', mounting('login'));
const withSecret = `${using}---\n${object('Secret', 'login')}`;

const KEEP = 'helm.sh/resource-policy: keep';
const FLUX_PRUNE = 'kustomize.toolkit.fluxcd.io/prune';
const argoOption = (option) => `argocd.argoproj.io/sync-options: "${option}"`;
const LEFT_ALONE = 'annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}';
const usingKept = web('a', 'a', mounting('kept'));
const withKeptSecret = `${usingKept}---\n${object('Secret', `kept, annotations: {${KEEP}}`)}`;
const PRUNED = ['upgrade-loses-data warning'];
const byFlux = (name) => fluxKustomization(name, { path: name, prune: true });
const byArgo = (name, syncOptions) => synced(name, { automated: { prune: true }, syncOptions });

/** A row in which a claim with these marks leaves a release that prunes. */
const dropping = (declared, annotations, problems, labels = '') => {
  const { name } = declared.metadata;
  return { [name]: [declared, claim(`${name}, annotations: {${annotations}}, labels: {${labels}}`), other, problems] };
};

/** A declaration, its folder's manifest before and after, and the problems. */
const ROWS = {
  plain: [fluxKustomization('plain', { path: 'plain' }), job('a'), job('b'), ['immutable-field error']],
  force: [fluxKustomization('force', { path: 'force', force: true }), job('a'), job('b'), []],
  'forced-claim': [
    fluxKustomization('forced-claim', { path: 'forced-claim', force: true }),
    claim('a', 'storageClassName: a'),
    claim('a', 'storageClassName: b'),
    ['upgrade-loses-data error'],
  ],
  prunes: [
    fluxKustomization('prunes', { path: 'prunes', prune: true }),
    claim('b'),
    other,
    ['upgrade-loses-data warning'],
  ],
  spares: [fluxKustomization('spares', { path: 'spares', prune: false }), claim('c'), other, []],
  gives: [fluxKustomization('gives', { path: 'gives', prune: true }), withSecret, using, []],
  takes: [fluxKustomization('takes', { path: 'takes' }), other, object('Secret', 'login'), []],
  forced: [synced('forced'), job('a', annotated(FORCED)), job('b', annotated(FORCED)), []],
  replaced: [
    synced('replaced'),
    job('a', annotated(REPLACED)),
    job('b', annotated(REPLACED)),
    ['immutable-field error'],
  ],
  'forced-app': [synced('forced-app', { syncOptions: ['Force=true', 'Replace=true'] }), job('a'), job('b'), []],
  ...dropping(byFlux('flux-mark'), `${FLUX_PRUNE}: Disabled`, []),
  ...dropping(byFlux('flux-either-mark'), `${FLUX_PRUNE}: enabled`, [], `${FLUX_PRUNE}: disabled`),
  ...dropping(byFlux('flux-helms-mark'), KEEP, PRUNED),
  ...dropping(byFlux('flux-argos-mark'), argoOption('Prune=false'), PRUNED),
  ...dropping(byArgo('argo-mark'), argoOption('Validate=false, Prune=false'), []),
  ...dropping(byArgo('argo-asks'), argoOption('Prune=confirm'), []),
  ...dropping(byArgo('argo-default', ['Prune=false']), '', []),
  ...dropping(byArgo('argo-overruled', ['Prune=false']), argoOption('Prune=true'), PRUNED),
  ...dropping(byArgo('argo-helms-mark'), KEEP, PRUNED),
  ...dropping(byArgo('argo-fluxs-mark'), `${FLUX_PRUNE}: disabled`, PRUNED),
  'handed-over': [synced('handed-over'), withKeptSecret, usingKept, []],
  'pruned-anyway': [byArgo('pruned-anyway'), withKeptSecret, usingKept, ['missing-reference error']],
  'left-alone': [
    byFlux('left-alone'),
    `${withSecret}---\n${claim('left')}`,
    [using, object('Secret', `login, ${LEFT_ALONE}`), claim(`left, ${LEFT_ALONE}`)].join('---\n'),
    [],
  ],
};

const tolerating = (value) => web('a', 'a', `tolerations: {{ toJson .Values.${value} }}`);
const tolerations = [{ key: 'team', operator: 'Exists' }];
const release = (name, values) => helmRelease(name, { values });

let report;
const problems = (name) => problemsOf(report, report.sources.find((source) => source.name.endsWith(`/${name}`)).name);

beforeAll(async () => {
  const [before, after] = [1, 2].map((step) => ({
    'cluster/all.yaml': toYaml([
      ...Object.values(ROWS).map(([declared]) => declared),
      release('stranded', { tolerations }),
      release('migrated', step === 1 ? { tolerations } : { server: { tolerations } }),
      release('unplaced', {}),
    ]),
    ...Object.fromEntries(Object.entries(ROWS).map(([name, row]) => [`${name}/all.yaml`, row[step]])),
    ...chartFiles('charts/web', tolerating(step === 1 ? 'tolerations' : 'server.tolerations'), {
      'Chart.yaml': { apiVersion: 'v2', name: 'web', version: `${step}.0.0` },
      'values.yaml': step === 1 ? { tolerations: [] } : { server: { tolerations: [] } },
    }),
  }));
  report = await changed(before, after).run({ paths: ['cluster'] });
}, 120_000);

test.each(Object.keys(ROWS))('%s', (name) => expect(problems(name)).toEqual(ROWS[name][3]));

test.each([
  [KEEP, PRUNED],
  [argoOption('Prune=false'), []],
])("Argo CD treats a chart's claim with %s as it does a manifest's", async (mark, expected) => {
  const before = {
    'cluster/db.yaml': byArgo('db'),
    ...chartFiles('db', `${claim(`data, annotations: {${mark}}`)}---\n${web('a')}`),
  };
  const found = await changed(before, chartFiles('db', web('a'))).run({ paths: ['cluster'] });
  expect([found.failures, problemsOf(found)]).toEqual([[], expected]);
});

test.each([
  ['an Application', 'cluster'],
  ['no known controller', 'db'],
])("a chart in a kustomization's helmCharts keeps what is marked, under %s", async (_, start) => {
  const marked = `annotations: {${argoOption('Prune=false')}}`;
  const chart = (...texts) =>
    chartFiles('db/charts/db', texts.join('---\n'), { 'Chart.yaml': chartYaml('db'), 'values.yaml': {} });
  const before = {
    ...(start === 'cluster' && { 'cluster/db.yaml': byArgo('db') }),
    'db/kustomization.yaml': { helmCharts: [{ name: 'db' }] },
    ...chart(
      using,
      object('Secret', `login, ${marked}`),
      claim(`data, ${marked}`),
      object('Secret', 'plain'),
      web('b', 'b', mounting('plain')),
    ),
  };
  const found = await changed(before, chart(using, web('b', 'b', mounting('plain')))).run({ paths: [start] });
  expect([found.failures, problemsOf(found)]).toEqual([[], ['missing-reference error']]);
  expect(found.findings.find(({ rule }) => rule === 'missing-reference').object.name).toBe('b');
});

test('a new major version of its chart strands only the release that still gives the old value', () => {
  expect(['stranded', 'migrated', 'unplaced'].map(problems)).toEqual([['placement-value-dropped error'], [], []]);
  const { message, location } = report.findings.find(({ rule }) => rule === 'placement-value-dropped');
  expect([message, location.file]).toEqual([
    expect.stringContaining('Move it to server.tolerations'),
    'cluster/all.yaml',
  ]);
});

test('a plain manifest and a kustomization are compared, and an object may move between files', async () => {
  const kustomization = (pairs) => ({ resources: ['web.yaml'], labels: [{ pairs, includeSelectors: true }] });
  const { run } = changed(
    {
      'a.yaml': withSecret,
      'b.yaml': other,
      'k/web.yaml': web('a'),
      'k/kustomization.yaml': kustomization({ team: 'a' }),
    },
    { 'a.yaml': using, 'b.yaml': object('Secret', 'login'), 'k/kustomization.yaml': kustomization({ team: 'b' }) },
  );
  expect(problemsOf(await run({ paths: ['a.yaml', 'b.yaml', 'k'] }))).toEqual(['immutable-field error']);
});

test("a manifest's mark counts though its controller is declared elsewhere, and a chart's does not", async () => {
  const marks = [FORCED, 'kustomize.toolkit.fluxcd.io/force: enabled', 'kustomize.toolkit.fluxcd.io/ssa: Ignore'];
  const [before, after] = ['a', 'b'].map((word) => ({
    ...Object.fromEntries([...marks, REPLACED].map((mark, index) => [`${index}.yaml`, job(word, annotated(mark))])),
    ...chartFiles('chart', job(word, annotated(FORCED))),
  }));
  const { findings } = await changed(before, after).run({ paths: ['0.yaml', '1.yaml', '2.yaml', '3.yaml', 'chart'] });
  const refused = findings.filter(({ rule }) => rule === 'immutable-field');
  expect(refused.map(({ source }) => source).sort()).toEqual(['3.yaml', 'chart']);
});

test("a manifest that is renamed is still compared, though not with another folder's", async () => {
  const before = { 'apps/old.yaml': web('a'), 'apps/staging/db.yaml': web('a', 'db') };
  const after = {
    'apps/old.yaml': null,
    'apps/new.yaml': web('b'),
    'apps/staging/db.yaml': null,
    'apps/prod/db.yaml': web('b', 'db'),
  };
  const { findings } = await changed(before, after).run({ paths: ['apps'] });
  const refused = findings.filter(({ rule }) => rule === 'immutable-field');
  expect(refused.map(({ source }) => source)).toEqual(['apps/new.yaml']);
});

test('an object that moves between manifests is compared, and one that is copied is not', async () => {
  const file = (app, ...names) => names.map((name) => web(app, name)).join('---\n');
  const { run } = changed(
    { 'a.yaml': file('old', 'moved', 'split', 'copied'), 'b.yaml': file('old', 'b') },
    {
      'a.yaml': file('old', 'copied'),
      'b.yaml': `${file('old', 'b')}---\n${file('new', 'moved', 'copied')}`,
      'c.yaml': file('new', 'split'),
    },
  );
  for (const options of [{}, { changed: 'HEAD' }, { base: undefined, upgradeFrom: 'HEAD' }]) {
    const { findings } = await run(options);
    expect(findings.map(({ rule, source, object }) => `${rule} ${source} ${object.name}`)).toEqual([
      'immutable-field b.yaml moved',
      'immutable-field c.yaml split',
    ]);
  }
});

describe('a HelmRelease whose claim has a fixed name', () => {
  const sets = `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: "${APP_IMAGE}"}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
`;
  const charts = {
    ...chartFiles('web', `${claim('data')}---\n${web('"{{ .Release.Name }}"')}`),
    ...chartFiles('fork', claim('data')),
    ...chartFiles('kept', claim('data, annotations: {helm.sh/resource-policy: keep}')),
    ...chartFiles('sets', sets),
  };
  const of = (chart, name, spec) => helmRelease(name, { chart: { spec: { chart, sourceRef: OWN_SOURCE } }, ...spec });
  const LOST = ['upgrade-loses-data error'];
  const inPlace = { upgrade: { chartNameChangeStrategy: 'InPlaceUpdate' } };

  test.each([
    ['is renamed', of('web', 'a'), of('web', 'b'), LOST],
    ['gets another release name', of('web', 'a'), of('web', 'a', { releaseName: 'b' }), LOST],
    ['is stored in another namespace', of('web', 'a'), of('web', 'a', { storageNamespace: 'b' }), LOST],
    ['gets another chart', of('web', 'a'), of('fork', 'a'), LOST],
    ['takes a StatefulSet to another namespace', of('sets', 'a'), of('sets', 'a', { targetNamespace: 'b' }), LOST],
    ['gets another chart in place', of('web', 'a'), of('fork', 'a', inPlace), []],
    ['gets another chart, and no longer in place', of('web', 'a', inPlace), of('fork', 'a'), LOST],
    ['states its defaults', of('web', 'a'), of('web', 'a', { releaseName: 'a', storageNamespace: 'apps' }), []],
    ['is renamed, and keeps its claim', of('kept', 'a'), of('kept', 'b'), []],
    ["is renamed, and finds its StatefulSet's claims again", of('sets', 'a'), of('sets', 'b'), []],
    ['is renamed while it is suspended', of('web', 'a', { suspend: true }), of('web', 'b'), []],
    ['gives way to another of its chart', of('web', 'a', { values: { a: 1 } }), of('web', 'b'), []],
  ])('%s', async (_, before, after, problems) => {
    const { run } = changed({ ...charts, 'cluster/a.yaml': before }, { 'cluster/a.yaml': after });
    const found = await run({ paths: ['cluster'] });
    expect([found.failures, problemsOf(found).filter((own) => !own.startsWith('nothing-rendered'))]).toEqual([
      [],
      problems,
    ]);
  });

  test('is not compared once its namespace is a variable that only the cluster knows', async () => {
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'vars' }] };
    const installedIn = (targetNamespace) => ({ 'apps/a.yaml': of('web', 'a', { targetNamespace }) });
    const entry = { 'cluster/apps.yaml': fluxKustomization('apps', { path: 'apps', postBuild }) };
    const { run } = changed({ ...charts, ...entry, ...installedIn('shop') }, installedIn('${NS}'));
    const found = await run({ paths: ['cluster'] });
    expect(problemsOf(found)).toEqual([]);
    expect(found.sources).toMatchObject([{ upgrade: { compared: false } }]);
  });
});
