import { APP_IMAGE, checkObjects, project, workload, X86_IMAGE } from '../../support/project.js';
import { holding, serve } from '../image/support/servers.js';
import { ARCH, ARM_ONLY, configMap, findingsOf, MIXED, normalise, resource } from './support.js';

const nodeSelector = { [ARCH]: 'amd64' };
const TAINTED = { pools: [{ name: 'system', arch: 'amd64', taints: ['CriticalAddonsOnly=true:NoSchedule'] }] };
const tolerations = [{ key: 'CriticalAddonsOnly', operator: 'Exists' }];

const mismatches = (objects, profile = MIXED) => findingsOf('spawned-pod-mismatch', profile, objects);
const operator = (container, pod) => workload({ name: 'operator', pod: { containers: [container], ...pod } });
const env = (name, value) => ({ env: [{ name, value }] });

describe("cert-manager's solver", () => {
  const controller = (image, pod) => operator({ args: [`--acme-http01-solver-image=${image}`] }, pod);
  const issuer = (solver) =>
    resource('cert-manager.io/v1', 'ClusterIssuer', { acme: { solvers: [solver] } }, { name: 'acme' });
  const placed = (spec, route = 'ingress') => issuer({ http01: { [route]: { podTemplate: { spec } } } });

  test("does not inherit the controller's selector", async () => {
    expect(await mismatches(controller(X86_IMAGE, { nodeSelector }))).toMatchObject([
      {
        level: 'warning',
        line: expect.stringContaining('solver-image'),
        message: expect.stringMatching(/arm64.*podTemplate/s),
      },
    ]);
  });

  test('does not inherit its tolerations', async () => {
    const findings = await mismatches(controller(APP_IMAGE, { tolerations }), TAINTED);
    expect(findings).toMatchObject([{ message: expect.stringMatching(/Pending.*CriticalAddonsOnly/s) }]);
  });

  test.each([
    ['an ingress template that pins it', [placed({ nodeSelector })], 0],
    ['a gateway template that pins it', [placed({ nodeSelector }, 'gatewayHTTPRoute')], 0],
    ['a second solver that is not pinned', [placed({ nodeSelector }), issuer({ http01: { ingress: {} } })], 1],
    ['only DNS challenges', [issuer({ dns01: {} })], 0],
  ])('follows an Issuer with %s', async (_, issuers, count) => {
    expect(await mismatches([controller(X86_IMAGE), ...issuers])).toHaveLength(count);
  });

  test('is not passed in silence when its image is unknown', async () => {
    const { findings } = await checkObjects(MIXED, controller('example.com/solver:1'));
    expect(findings).toMatchObject([
      { rule: 'image-unverified', level: 'notice', message: expect.stringContaining('solver:1') },
    ]);
  });

  test.each([
    ['1', 'warning'],
    ['v0.0.0', 'notice'],
  ])('with the missing tag %s is a %s', async (tag, level) => {
    const { host } = await serve(holding({}));
    const { findings } = await checkObjects(MIXED, controller(`${host}/solver:${tag}`), { offline: false });
    expect(findings).toMatchObject([{ rule: 'image-not-found', level }]);
  });

  test('is placed by an Issuer that comes without its controller', async () => {
    expect(await mismatches(placed({ nodeSelector }), ARM_ONLY)).toMatchObject([{ name: 'acme', line: 'spec:' }]);
    expect(await mismatches(placed({ tolerations }), TAINTED)).toEqual([]);
  });
});

describe('conventions', () => {
  const imagesIn = (container, ...more) =>
    normalise([operator(container), ...more]).workloads[0].spawned.map(({ image }) => image.reference);

  test.each([
    ['a flag in one word', { args: [`--worker-image=${X86_IMAGE}`] }],
    ['a flag in two words', { command: ['run', '--worker-image'], args: [X86_IMAGE] }],
    ['a flag in a script', { args: [`exec run \\\n  --worker-image "${X86_IMAGE}"`] }],
    ['a flag that takes a variable', { ...env('WORKER', X86_IMAGE), args: ['--worker-image=$(WORKER)'] }],
    ['*_IMAGE', env('WORKER_IMAGE', X86_IMAGE)],
    ['*_IMAGE_NAME', env('WORKER_IMAGE_NAME', X86_IMAGE)],
    ['RELATED_IMAGE_*', env('RELATED_IMAGE_worker', X86_IMAGE)],
    ['a flag with its tag in another', { args: ['--worker-image=example.com/x86', '--worker-image-tag', '1'] }],
    [
      'a variable with its tag in another',
      { env: [...env('WORKER_IMAGE_NAME', 'example.com/x86').env, ...env('WORKER_IMAGE_TAG', '1').env] },
    ],
    ['a variable from a ConfigMap', { envFrom: [{ configMapRef: { name: 'settings' } }] }],
  ])('%s names an image', (_, container) => {
    expect(imagesIn(container, configMap('settings', { WORKER_IMAGE: X86_IMAGE }))).toEqual([X86_IMAGE]);
  });

  test.each([
    ['a pull policy', env('IMAGE_PULL_POLICY', 'Always')],
    ['a switch', { args: ['--scan-image', 'true'] }],
    ['a picture', env('LOGO_IMAGE', 'assets/logo.png')],
    ['a base that is given its tag later', { args: ['--default-base-image=example.com/base'] }],
  ])('%s names none', (_, container) => {
    expect(imagesIn(container)).toEqual([]);
  });

  test('such an image is a warning where a node lacks its build', async () => {
    expect(await mismatches(operator(env('RELATED_IMAGE_DB', X86_IMAGE)))).toMatchObject([
      { line: `value: ${X86_IMAGE}` },
    ]);
  });

  test.each([
    ['its platforms are unknown', 'example.com/unknown:1', MIXED],
    ['taints might keep it out', X86_IMAGE, TAINTED],
    [
      'the other nodes run Windows',
      X86_IMAGE,
      { pools: [...TAINTED.pools, { name: 'win', arch: 'amd64', os: 'windows' }] },
    ],
  ])('and none where %s', async (_, image, profile) => {
    expect(await mismatches(operator(env('DB_IMAGE', image), { tolerations }), profile)).toEqual([]);
  });
});

describe('sidecars', () => {
  function app(metadata, pod) {
    const object = workload({ pod });
    Object.assign(object.spec.template.metadata, metadata);
    return object;
  }
  const names = async (...objects) => (await mismatches(objects)).map(({ name }) => name);
  const dapr = operator(env('SIDECAR_IMAGE', X86_IMAGE));
  const enabled = { 'dapr.io/enabled': 'true' };
  const istio = configMap('istio-sidecar-injector', {
    values: JSON.stringify({ global: { hub: 'example.com', tag: '1', proxy: { image: 'x86' } } }),
  });
  const meshed = resource('v1', 'Namespace', undefined, { name: 'default', labels: { 'istio-injection': 'enabled' } });
  const reloader = operator({ args: [`--prometheus-config-reloader=${X86_IMAGE}`] });

  test("Dapr's runs wherever the pod that asks for it does", async () => {
    expect(await names(dapr, app({ annotations: enabled }))).toEqual(['app']);
    expect(await names(dapr, app({ annotations: enabled }, { nodeSelector }))).toEqual([]);
  });

  test("with no such pod in the release, it is the injector's finding", async () => {
    expect(await names(dapr, app({}))).toEqual(['operator']);
  });

  test('an annotation overrides the image, with or without an injector', async () => {
    expect(await names(dapr, app({ annotations: { ...enabled, 'dapr.io/sidecar-image': APP_IMAGE } }))).toEqual([]);
    expect(await names(app({ annotations: { ...enabled, 'dapr.io/sidecar-image': X86_IMAGE } }))).toEqual(['app']);
  });

  test("Istio's goes to labelled pods, gateways, and a labelled namespace's pods that do not opt out", async () => {
    expect(await names(istio, app({ labels: { 'sidecar.istio.io/inject': 'true' } }))).toEqual(['app']);
    expect(await names(istio, app({}, { containers: [{ name: 'istio-proxy', image: 'auto' }] }))).toEqual(['app']);
    expect(await names(istio, meshed, app({}))).toEqual(['app']);
    expect(await names(istio, meshed, app({ labels: { 'sidecar.istio.io/inject': 'false' } }))).toEqual([]);
    expect(await names(istio, app({}), workload({ name: 'istiod' }))).toEqual(['istiod']);
  });

  test("prometheus-operator's reloader runs wherever its Prometheus does", async () => {
    expect(await names(reloader, resource('monitoring.coreos.com/v1', 'Prometheus', {}))).toEqual(['app']);
    expect(await names(reloader, resource('monitoring.coreos.com/v1', 'Prometheus', { nodeSelector }))).toEqual([]);
  });
});

test("rows in the config's spawnedPods name a pod and say where it runs", async () => {
  const spawnedPods = [
    { name: 'backup pod', flag: '--backup' },
    { name: 'pinned pod', env: 'PINNED_IMAGE', nodeSelector },
    { name: 'twin pod', env: 'TWIN_IMAGE', inherits: true },
    { name: 'fixed pod', image: X86_IMAGE, operator: 'oper*' },
    { name: 'foreign pod', image: X86_IMAGE, operator: 'other' },
  ];
  const variables = ['PINNED_IMAGE', 'TWIN_IMAGE'].map((name) => ({ name, value: X86_IMAGE }));
  const folder = project({
    'app.yaml': operator({ args: ['--backup', X86_IMAGE], env: variables }, { nodeSelector }),
    '.arch-lint.yaml': { spawnedPods },
  });
  const { findings } = await folder.check('app.yaml', '--no-fixes');
  const named = findings
    .filter(({ rule }) => rule === 'spawned-pod-mismatch')
    .map(({ message }) => /\w+ pod/.exec(message)[0]);
  expect(named.sort()).toEqual(['backup pod', 'fixed pod']);
});
