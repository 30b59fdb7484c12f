// Where Argo CD's code does what its manual, or plain Helm, would not lead one to expect.
import { chartYaml, workload } from '../../support/project.js';
import {
  application,
  applicationSet,
  applicationSpec,
  checked,
  findingsOf,
  namesOf,
  noteOf,
  REPO,
  repository,
} from './support.js';

const [HOOK, WAVE] = ['argocd.argoproj.io/hook', 'argocd.argoproj.io/sync-wave'];
const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });

describe('a Job lacks its account', () => {
  const preSync = { 'helm.sh/hook': 'pre-install' };
  const ORDERS = {
    'upgrade-hook-at-first-sync': [{ 'helm.sh/hook': 'pre-upgrade' }, {}, true],
    'earlier-wave': [{ [WAVE]: '1' }, { [WAVE]: '2' }, true],
    'later-wave': [{ [WAVE]: '2' }, { [WAVE]: '1' }, false],
    'sync-hook-in-earlier-wave': [{ [HOOK]: 'Sync', [WAVE]: '-1' }, {}, true],
    'wave-over-weight': [{ ...preSync, [WAVE]: '-1', 'helm.sh/hook-weight': '5' }, preSync, true],
    'succeeded-hook-stays': [{}, { ...preSync, 'helm.sh/hook-delete-policy': 'hook-succeeded' }, false],
  };
  let report;
  beforeAll(async () => {
    const files = Object.entries(ORDERS).flatMap(([name, [ofJob, ofAccount]]) => [
      [`argo/${name}.yaml`, application(name, { path: name })],
      [
        `${name}/all.yaml`,
        [
          workload({ kind: 'Job', name, metadata: { annotations: ofJob }, pod: { serviceAccountName: name } }),
          { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, annotations: ofAccount } },
        ],
      ],
    ]);
    report = await repository(Object.fromEntries(files)).check('argo', '-p', 'amd64', '--no-fixes');
  });

  test.each(Object.entries(ORDERS).map(([name, [, , lacks]]) => [name, lacks]))('%s: %s', (name, lacks) => {
    expect(report.placements.map(({ object }) => object.name)).toContain(name);
    expect(findingsOf(report, 'missing-reference').some(({ object }) => object.name === name)).toBe(lacks);
  });
});

test('the tool is detected where a block is empty, a kustomization beats a chart, and the last source wins', async () => {
  const kustomized = (name) => ({
    [`${name}/app.yaml`]: workload({ name }),
    [`${name}/kustomization.yaml`]: { resources: ['app.yaml'], namePrefix: 'built-' },
  });
  const folder = repository({
    'argo/all.yaml': [
      application('a', { path: 'a', directory: { recurse: false } }),
      application('b', { path: 'b', helm: { valueFiles: [] } }),
      application('c', { path: 'c' }),
      withSpec(application('d', {}), {
        source: undefined,
        sourceHydrator: { drySource: { repoURL: REPO, path: 'd' }, syncSource: { targetBranch: 'live', path: 'd' } },
      }),
      application(
        'e',
        ['e1', 'e2'].map((path) => ({ repoURL: REPO, path })),
      ),
    ],
    ...kustomized('a'),
    'b/app.yaml': workload({ name: 'b' }),
    ...kustomized('c'),
    'c/Chart.yaml': chartYaml('c'),
    'd/app.yaml': workload({ name: 'd' }),
    'e1/app.yaml': workload({ name: 'e', replicas: 1 }),
    'e2/app.yaml': workload({ name: 'e', replicas: 2 }),
  });
  const workloads = await checked(folder, 'argo');
  expect(namesOf(workloads)).toEqual(['b', 'built-a', 'built-c', 'd', 'e']);
  expect(workloads.at(-1).spec.replicas).toBe(2);
});

test('an image override takes build variables, and * keeps the tag', async () => {
  const images = ['example.com/app=example.com/$ARGOCD_APP_NAME:*'];
  const folder = repository({
    'argo/x86.yaml': application('x86', { path: 'apps', kustomize: { images } }),
    'apps/app.yaml': workload(),
    'apps/kustomization.yaml': { resources: ['app.yaml'] },
  });
  const [{ spec }] = await checked(folder, 'argo');
  expect(spec.template.spec.containers[0].image).toBe('example.com/x86:1');
});

test('Helm gets a version with no suffix, and a named values file once', async () => {
  const folder = repository({
    'eks.yml': { kubernetesVersion: '1.33', kubernetesVersionSuffix: '-eks-1', pools: [{ name: 'a', arch: 'amd64' }] },
    'argo/web.yaml': application('web', { path: 'charts/web', helm: { valueFiles: ['env/z.yaml', 'env/*.yaml'] } }),
    'charts/web/env/a.yaml': { note: { a: 'matched' } },
    'charts/web/env/z.yaml': { note: { a: 'named' } },
    'charts/web/templates/guard.yaml':
      '{{ if contains "-" .Capabilities.KubeVersion.Version }}{{ fail "no" }}{{ end }}',
  });
  const workloads = await checked(folder, 'argo', '-p', 'eks.yml');
  expect(workloads.map(noteOf)).toEqual([{ a: 'matched' }, { a: 'matched' }]);
});

test('the labels of the namespace that Argo CD creates decide its Pod Security', async () => {
  const inNamespace = (level) =>
    withSpec(application(level, { path: 'apps' }), {
      destination: { namespace: level, name: 'in-cluster' },
      syncPolicy: {
        syncOptions: ['CreateNamespace=true'],
        managedNamespaceMetadata: { labels: { 'pod-security.kubernetes.io/enforce': level } },
      },
    });
  const report = await repository({
    'argo/all.yaml': ['privileged', 'baseline'].map(inNamespace),
    'apps/app.yaml': workload({ pod: { hostPID: true } }),
    'guarded.yml': { admission: { podSecurity: { enforce: 'restricted' } }, pools: [{ name: 'a', arch: 'amd64' }] },
  }).check('argo', '-p', 'guarded.yml', '--no-fixes');
  expect(report.placements.map(({ object, verdict }) => [object.namespace, verdict]).sort()).toEqual([
    ['baseline', 'rejected'],
    ['privileged', 'fits'],
  ]);
});

test("patterns are Go's: in a generator ** is *, and in a directory **/ needs a folder", async () => {
  const directories = [{ path: 'teams/**' }, { path: 'teams/[x-z]?', exclude: true }];
  const paths = ['teams/blue/a', 'teams/blue/deep/b', 'teams/x1/c', 'loose/d1', 'loose/deep/d2', 'loose/deep/e1'];
  const folder = repository({
    'argo/all.yaml': [
      applicationSet('teams', {
        generators: [{ git: { repoURL: REPO, directories } }],
        template: { metadata: { name: '{{path.basename}}' }, spec: applicationSpec({ path: '{{path}}' }) },
      }),
      application('loose', { path: 'loose', directory: { recurse: true, include: '**/[a-d]?.yaml' } }),
    ],
    ...Object.fromEntries(paths.map((path) => [`${path}.yaml`, workload({ name: path.split('/').at(-1) })])),
  });
  expect(namesOf(await checked(folder, 'argo'))).toEqual(['a', 'd2']);
});

test('manifests in an OCI artifact are named as unchecked', async () => {
  const source = { repoURL: 'oci://registry.example.com/manifests', path: 'apps', targetRevision: '1.0.0' };
  const report = await repository({ 'argo/web.yaml': application('web', source) }).check('argo', '-p', 'amd64');
  expect(findingsOf(report, 'unchecked-release')).toMatchObject([{ message: expect.stringContaining('OCI artifact') }]);
});

describe('with profiles that say how Argo CD knows them', () => {
  const profile = (name, env) => ({ name, argo: { name, labels: { env } }, pools: [{ name: 'a', arch: 'amd64' }] });
  const placed = async (declaration) => {
    const { placements } = await repository({
      'edge.yml': profile('edge', 'prod'),
      'lab.yml': profile('lab', 'dev'),
      'argo/all.yaml': declaration,
      'small/app.yaml': workload({ name: 'small' }),
      'large/app.yaml': workload({ name: 'large' }),
    }).check('argo', '-p', 'edge.yml', '-p', 'lab.yml');
    return placements.map((one) => `${one.object.name} on ${one.profile}`).sort();
  };
  const setOf = (generator) =>
    applicationSet('set', {
      generators: [generator],
      template: {
        metadata: { name: '{{name}}' },
        spec: { source: { repoURL: REPO, path: '{{values.size}}' }, destination: { server: '{{server}}' } },
      },
    });
  const all = { clusters: { values: { size: 'small' } } };
  const prod = { clusters: { selector: { matchLabels: { env: 'prod' } }, values: { size: 'large' } } };

  test.each([
    [
      'a destination',
      withSpec(application('a', { path: 'small' }), { destination: { name: 'lab' } }),
      ['small on lab'],
    ],
    ['the clusters generator', setOf(prod), ['large on edge']],
    ['a merge', setOf({ merge: { mergeKeys: ['name'], generators: [all, prod] } }), ['large on edge', 'small on lab']],
  ])('%s picks the profile', async (_, declaration, expected) => {
    expect(await placed(declaration)).toEqual(expected);
  });
});
