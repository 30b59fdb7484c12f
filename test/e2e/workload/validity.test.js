// What the API server refuses beyond one object's fields. test/conformance/validity holds those to the real server.
import { ARM_CLUSTER, chartFiles, headlines, pod } from '../../support/charts.js';
import { definition, queue } from '../../support/definitions.js';
import { check } from '../../support/library.js';
import { checkObjects, project, toYaml, workload } from '../../support/project.js';
import { application, fluxKustomization, helmRelease } from '../gitops/support.js';

const CLOSED = { ...ARM_CLUSTER, kubernetesVersion: '1.34', otherApis: 'none' };
const DEPTH = { depth: { type: 'integer' } };

async function run(files, { profile = ARM_CLUSTER, ...options } = {}) {
  const folder = project({ ...files, 'cluster.yml': profile });
  const settings = { cwd: folder.dir, profiles: ['cluster.yml'], offline: true, fixes: false, cache: false };
  const report = await check({ ...settings, ...options });
  expect(report.failures).toEqual([]);
  return { ...report, lineAt: folder.lineAt };
}

const chart = (templates, more) => chartFiles('web', { templates: { web: pod('web'), ...templates }, ...more });
const service = (name, spec) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { ports: [{ port: 80 }], ...spec },
});

describe('in a chart', () => {
  test('crds/ is checked on its own line, whatever its hook annotations', async () => {
    const metadata = { name: 'queues.example.com', annotations: { 'helm.sh/hook': 'crd-install' } };
    const files = { 'crds/old.yaml': { ...definition(), apiVersion: 'apiextensions.k8s.io/v1beta1', metadata } };
    const { findings } = await run(chart({}, { files }), { profile: CLOSED });
    expect(findings).toMatchObject([{ rule: 'removed-api', location: { file: 'web/crds/old.yaml', line: 1 } }]);
  });

  test("Helm's refusal comes before a fault in crds/, though that is found sooner", async () => {
    const folder = project(chart({ stop: '{{ fail "no" }}' }, { files: { 'crds/a.yaml': 'a: [' } }));
    const { failures } = await check({ cwd: folder.dir, offline: true, fixes: false, cache: false });
    expect(failures).toMatchObject([{ location: { file: 'web/templates/stop.yaml' } }]);
  });

  test('a document with content and no kind is refused', async () => {
    const rest = '{{ if false }}\napiVersion: v1\nkind: ConfigMap\n{{ end }}\ndata: {a: b}\n';
    const { findings } = await run(chart({ rest }));
    expect(findings).toMatchObject([{ level: 'error', location: { file: 'web/templates/rest.yaml', line: 5 } }]);
  });

  test('an object that is rendered twice is a warning, unless it is a hook', async () => {
    const hook = pod('once', [], { hook: 'post-install' });
    expect(headlines(await run(chart({ again: pod('web'), a: hook, b: hook })))).toEqual(['invalid-field warning web']);
  });

  test('a fault behind a switch is found and mended, and a value that is left to the user is none', async () => {
    const extra = `{{- if .Values.extra.enabled }}
apiVersion: v1
kind: ConfigMap
metadata: {name: extra}
data:
  port: {{ .Values.extra.port }}
  workers: 4
---
${pod('extra', ['  volumes: [{name: a, secret: {secretName: "{{ .Values.extra.secret }}"}}]'])}{{- end }}
`;
    const values = { extra: { enabled: false, port: 8080, secret: '' } };
    const report = await run(chart({ extra }, { values }), { fixes: true });
    const found = report.findings.filter(({ rule }) => rule === 'invalid-field');
    expect(found.map(({ values, fix }) => [values, fix?.edits.map(({ text }) => text.trim())])).toEqual([
      [{ extra: { enabled: true } }, ['workers: "4"']],
      [{ extra: { enabled: true } }, ['port: {{ .Values.extra.port | quote }}']],
    ]);
  });

  test('an Ingress behind a switch that no pod needs is found', async () => {
    const rules = [{ http: { paths: [{ path: '/', backend: { service: { name: 'web', port: { number: 80 } } } }] } }];
    const object = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'door' }, spec: { rules } };
    const ingress = `{{- if .Values.ingress }}\n${toYaml(object)}{{- end }}\n`;
    const { findings } = await run(chart({ ingress }, { values: { ingress: false } }), { explore: true });
    expect(findings).toMatchObject([{ values: { ingress: true }, message: expect.stringContaining('pathType') }]);
  });

  test('a long CRD still holds its resources to its schema', async () => {
    const many = Object.fromEntries(Array.from({ length: 600 }, (_, i) => [`field${i}`, { type: 'string' }]));
    const files = { 'crds/queues.yaml': definition({ ...many, ...DEPTH }) };
    const report = await run(chart({ queue: queue({ depth: 'deep' }) }, { files }));
    expect(report.findings.map(({ location }) => report.lineAt(location).trim())).toEqual(['depth: deep']);
  });
});

describe('an API from elsewhere', () => {
  test('is a requirement, and no finding', async () => {
    const { findings, requires } = await run({ 'queue.yaml': queue({}) });
    expect([findings, requires]).toEqual([
      [],
      [{ source: 'queue.yaml', profile: 'pi', apis: ['example.com/v1/Queue'] }],
    ]);
  });

  test('is none where the profile lists it', async () => {
    const profile = { ...CLOSED, apiVersions: ['example.com/v1'] };
    const { findings, requires } = await run({ 'queue.yaml': queue({}) }, { profile });
    expect([findings, requires]).toEqual([[], undefined]);
  });

  test('is missing where Kubernetes is too old for it', async () => {
    const object = { apiVersion: 'resource.k8s.io/v1', kind: 'DeviceClass', metadata: { name: 'gpu' }, spec: {} };
    const report = await checkObjects({ ...ARM_CLUSTER, kubernetesVersion: '1.33' }, object);
    expect(headlines(report)).toEqual(['missing-api error gpu']);
  });

  test('comes from an imported list of CRDs', async () => {
    const node = { kind: 'Node', metadata: { name: 'a', labels: { 'kubernetes.io/arch': 'arm64' } } };
    const folder = project({ 'all.yaml': { apiVersion: 'v1', kind: 'List', items: [node, definition()] } });
    const { stdout } = await folder.run(['profile', 'import', 'all.yaml']);
    expect(stdout).toMatch(/apiVersions:\W+example.com\/v1\/Queue\W+otherApis: none/);
  });

  test("says when its CRD's CEL rules were not run", async () => {
    const crd = definition(DEPTH, { 'x-kubernetes-validations': [{ rule: 'self.depth > 0' }] });
    const { notes } = await checkObjects(ARM_CLUSTER, [crd, queue({ depth: 0 })]);
    expect(notes).toMatchObject([{ message: expect.stringMatching(/CEL.*Queue/) }]);
  });
});

describe('on a GitOps cluster', () => {
  const operator = chartFiles('charts/web', {
    templates: { web: pod('web') },
    files: { 'crds/a.yaml': definition(DEPTH) },
  });
  const clusterWith = (release, spec) => ({
    ...operator,
    'flux/sync.yaml': fluxKustomization('apps', { path: 'apps' }),
    'apps/all.yaml': [helmRelease('operator', release), queue(spec)],
  });
  const remote = { chart: { spec: { chart: 'a', sourceRef: { kind: 'HelmRepository', name: 'unknown' } } } };

  test.each([
    ['defines it', {}, { depth: 1 }, []],
    ['refuses it', {}, { depth: 'deep' }, ['invalid-field error orders']],
    ['skips its CRDs', { install: { crds: 'Skip' } }, {}, ['missing-api error orders']],
    ['cannot be rendered', remote, {}, ['missing-api warning orders']],
  ])('a resource is judged by a release that %s', async (_, release, spec, expected) => {
    const files = { ...clusterWith(release, spec), 'apps/pod.yaml': workload() };
    const report = await run(files, { profile: CLOSED, paths: ['flux'] });
    expect(headlines(report).filter((line) => line.endsWith('orders'))).toEqual(expected);
  });

  test('Argo CD applies a CRD before the resources of the same chart', async () => {
    const files = {
      ...chart({ both: toYaml([definition(), queue({})]) }),
      'app.yaml': application('web', { path: 'web' }),
    };
    expect(headlines(await run(files, { profile: CLOSED, paths: ['app.yaml'] }))).toEqual([]);
  });
});

test.each([
  [{ env: [{ name: 'URL', value: 'postgres://app@db.default.svc/shop' }] }, true],
  [{ env: [{ name: 'DB_HOST', value: 'db' }] }, true],
  [{ command: ['sh', '-c', 'until nc -z db 5432; do sleep 1; done'] }, true],
  [{ args: ['create', '--host=db,db.default.svc'] }, false],
  [{ env: [{ name: 'URL', value: 'https://db.example.com:443' }] }, false],
  [{ env: [{ name: 'TABLE', value: 'db' }] }, false],
])('a pre-install hook with %j waits for a later Service: %s', async (container, waits) => {
  const metadata = { annotations: { 'helm.sh/hook': 'pre-install' } };
  const hook = workload({ kind: 'Job', name: 'migrate', metadata, pod: { containers: [container] } });
  const report = await checkObjects(ARM_CLUSTER, [service('db'), hook]);
  expect(headlines(report)).toEqual(waits ? ['missing-reference warning migrate'] : []);
});
