// Many charts in one pull request. Each row is a template before and after, and the problems that it must bring.
import { changed, chartFiles, claim, job, mounting, object, problemsOf, web } from './support.js';

const REFUSED = ['immutable-field error'];
const LOSES = ['upgrade-loses-data error'];
const documents = (...texts) => texts.join('---\n');
const looked = (kind) => `{{- $old := lookup "v1" "${kind}" .Release.Namespace "a" }}\n`;
const keptClass = (fallback) =>
  `{{- define "class" }}${looked('PersistentVolumeClaim')}{{- dig "spec" "storageClassName" "${fallback}" $old }}{{ end }}\n` +
  claim('a', 'storageClassName: {{ include "class" . }}');
const frozen = (data) => object('Secret', 'a', `immutable: true\n${data}`);
const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Thing, plural: things}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`;
const hook = (name) => `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: a}
webhooks:
  - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: ${name}}}}
`;
const service = (name) => object('Service', name, 'spec: {ports: [{port: 443}]}');
const sealed = 'apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: a}\nspec: {}\n';
const other = object('ConfigMap', 'other');
const named = (name) => (word) => job(word, `name: "${name}"`);
const pair = (make) => [make('a'), make('b')];

const ROWS = {
  job: [...pair(job), REFUSED],
  'job-that-deletes-itself': [
    ...pair((word) => job(word, 'name: a', 'ttlSecondsAfterFinished: 5')),
    ['immutable-field warning'],
  ],
  'generated-name': [...pair((word) => job(word, 'generateName: a-')), []],
  'named-by-revision': [...pair(named('a-{{ $.Release.Revision }}')), []],
  'named-by-date': [...pair(named('a-{{ now | date `20060102` }}')), []],
  'only-at-install': [...pair((word) => `{{- if .Release.IsInstall }}\n${job(word)}{{- end }}`), []],
  random: [job('"{{ randAlpha 9 }}"'), `${job('"{{ randAlpha 9 }}"')}# edited\n`, []],
  'random-beside-a-change': [...pair((word) => job(`"{{ randAlpha 9 }}", ${word}`)), REFUSED],
  'kept-by-lookup': [...pair(keptClass), []],
  'lookup-beside-a-change': [
    ...pair((word) => looked('Secret') + web(word, 'a', 'hostname: {{ $old.x | default "a" }}')),
    REFUSED,
  ],
  'lookup-for-another-document': [
    ...pair((word) => `${looked('Secret')}{{- if not $old }}\n${object('Secret', 'a')}---\n{{- end }}\n${web(word)}`),
    REFUSED,
  ],
  'kept-by-lookup-in-a-second-document': [...pair((word) => documents(other, keptClass(word))), []],
  'made-only-if-absent': [`${looked('PersistentVolumeClaim')}{{- if not $old }}\n${claim('a')}{{- end }}`, other, []],
  'immutable-secret': [frozen('stringData: {key: first-secret}'), frozen('stringData: {key: second-secret}'), REFUSED],
  'respelt-secret': [frozen('stringData: {key: a}'), frozen('data: {key: YQ==}'), []],
  'deleted-crd': [crd, other, LOSES],
  'deleted-namespace': [object('Namespace', 'a'), other, LOSES],
  'namespace-of-a-crd': [crd, crd.replace('things.example.com', '$&, namespace: other'), []],
  'secret-still-used': [
    documents(object('Secret', 'a'), web('a', 'a', mounting('a'))),
    web('a', 'a', mounting('a')),
    ['missing-reference error'],
  ],
  'secret-now-sealed': [
    documents(object('Secret', 'a'), web('a', 'a', mounting('a'))),
    documents(sealed, web('a', 'a', mounting('a'))),
    [],
  ],
  'service-still-called': [
    documents(service('a'), hook('a')),
    documents(service('b'), hook('a')),
    ['missing-reference error'],
  ],
};

const VERSIONS = {
  major: ['1.9.0', '2.0.0'],
  'minor-below-one': ['0.1.0', '0.2.0'],
  'patch-below-one': ['0.1.0', '0.1.1'],
};
const values = (app) => ({ 'values.yaml': { app: 'a' }, 'ci/one-values.yaml': { app }, 'ci/two-values.yaml': {} });

let report;
beforeAll(async () => {
  const [before, after] = [0, 1].map((step) =>
    Object.assign(
      chartFiles('scenarios', web('{{ .Values.app }}'), values(['a', 'b'][step])),
      chartFiles('was-broken', ['{{ fail "Not yet" }}', web('a')][step]),
      ...Object.entries(ROWS).map(([name, row]) => chartFiles(name, row[step])),
      ...Object.entries(VERSIONS).map(([name, own]) => chartFiles(name, pair(web)[step], { version: own[step] })),
    ),
  );
  report = await changed(before, after).run();
}, 120_000);

test.each(Object.keys(ROWS))('%s', (name) => {
  expect(report.sources.find((source) => source.name === name).upgrade).toEqual({
    from: '1.0.0 (HEAD)',
    compared: true,
  });
  expect(problemsOf(report, name)).toEqual(ROWS[name][2]);
});

test('a version that announces a break makes it a warning', () => {
  expect(Object.keys(VERSIONS).flatMap((name) => problemsOf(report, name))).toEqual([
    'immutable-field warning',
    'immutable-field warning',
    'immutable-field error',
  ]);
});

test('each scenario is compared with its like', () => {
  const own = report.findings.filter(({ source }) => source === 'scenarios');
  expect(own.map(({ rule, scenarios }) => [rule, scenarios])).toEqual([['immutable-field', ['ci/one-values.yaml']]]);
});

test('a previous version that does not render is named as not compared', () => {
  const { upgrade } = report.sources.find(({ name }) => name === 'was-broken');
  expect(upgrade).toEqual({ from: '1.0.0 (HEAD)', compared: false, reason: expect.stringContaining('Not yet') });
  expect(report.notes).toContainEqual({ source: 'was-broken', message: expect.stringContaining('was not compared') });
});

test("a Secret's data is never quoted, and a deleted object is named", () => {
  expect(JSON.stringify(report)).not.toMatch(/first-secret|second-secret/);
  const { object: deleted, location } = report.findings.find(({ source }) => source === 'deleted-crd');
  expect([deleted.name, location.file]).toEqual(['things.example.com', 'deleted-crd/templates/all.yaml']);
});

test('what exploring switches on is compared, unless the switch is new', async () => {
  const switched = (name, app) => `{{- if .Values.${name} }}\n${web(app, name)}{{- end }}\n`;
  const renamed = web('{{ if .Values.fresh }}b{{ else }}a{{ end }}');
  const { run } = changed(
    chartFiles('chart', web('a'), { 'values.yaml': { old: false }, 'templates/old.yaml': switched('old', 'a') }),
    chartFiles('chart', renamed, {
      'values.yaml': { old: false, fresh: false },
      'templates/old.yaml': switched('old', 'b'),
      'templates/fresh.yaml': switched('fresh', 'a'),
    }),
  );
  const { findings } = await run({ explore: true });
  const found = findings.filter(({ rule }) => rule === 'immutable-field');
  expect(found.map((own) => [own.level, own.object.name, own.values])).toEqual([['warning', 'old', { old: true }]]);
});
