import fc from 'fast-check';
import { APP_IMAGE, workload } from '../../support/project.js';
import { ARCH, normalise, resource } from './support.js';

const scaler = (apiVersion, kind, spec, metadata) =>
  resource(apiVersion, kind, { scaleTargetRef: { kind: 'Deployment', name: 'app' }, ...spec }, metadata);
const hpa = (spec, metadata) => scaler('autoscaling/v2', 'HorizontalPodAutoscaler', spec, metadata);
const keda = (spec) => scaler('keda.sh/v1alpha1', 'ScaledObject', { scaleTargetRef: { name: 'app' }, ...spec });

test.each([
  ['v1', 'Pod', 'pod', 'spec'],
  ['v1', 'ReplicationController', 'replicated', 'spec.template.spec'],
  ['apps/v1', 'ReplicaSet', 'replicated', 'spec.template.spec'],
  ['apps/v1beta2', 'StatefulSet', 'replicated', 'spec.template.spec'],
  ['extensions/v1beta1', 'Deployment', 'replicated', 'spec.template.spec'],
  ['extensions/v1beta1', 'DaemonSet', 'daemon', 'spec.template.spec'],
  ['batch/v1', 'Job', 'job', 'spec.template.spec'],
  ['batch/v1beta1', 'CronJob', 'job', 'spec.jobTemplate.spec.template.spec'],
])('a %s %s is a workload', (apiVersion, kind, controller, path) => {
  const { workloads } = normalise({ ...workload({ kind }), apiVersion });
  expect(workloads).toMatchObject([{ controller, path: path.split('.'), pod: { labels: { app: 'app' } } }]);
});

test('a core kind name in another group is no workload', () => {
  expect(normalise({ ...workload({ kind: 'Job' }), apiVersion: 'batch.example.com/v1' }).workloads).toEqual([]);
});

test("init containers' images count, and Istio's placeholder does not", () => {
  const [{ images }] = normalise(
    workload({ pod: { initContainers: [{}], containers: [{ image: 'auto' }] } }),
  ).workloads;
  const path = ['spec', 'template', 'spec', 'initContainers', 0, 'image'];
  expect(images).toEqual([{ reference: APP_IMAGE, container: 'init0', path }]);
});

test.each([
  ['events are trimmed and lower-cased', 'Pre-Install, post-upgrade', '-5', ['pre-install', 'post-upgrade'], -5],
  ['test-success is a test', 'test-success', undefined, ['test'], 0],
  ['a weight that is no integer is zero', 'pre-delete', '1.5', ['pre-delete'], 0],
])("a hook's %s", (_, hook, stated, events, weight) => {
  const annotations = { 'helm.sh/hook': hook, 'helm.sh/hook-weight': stated };
  expect(normalise(workload({ metadata: { annotations } })).workloads[0].hook).toEqual({ events, weight });
});

test.each([
  ['one by default', [workload()], 1],
  ['not counted for a DaemonSet', [workload({ kind: 'DaemonSet' })], undefined],
  ["a Job's parallelism", [workload({ kind: 'Job', parallelism: 4 })], 4],
  ['no more than its completions', [workload({ kind: 'CronJob', parallelism: 4, completions: 2 })], 2],
  ['none for a suspended Job', [workload({ kind: 'Job', suspend: true })], 0],
  ['none for a suspended CronJob', [resource('batch/v1', 'CronJob', { suspend: true })], 0],
  ["an autoscaler's minimum", [workload({ replicas: 9 }), hpa({ minReplicas: 3 })], 3],
  ['zero where that switches the autoscaler off', [workload({ replicas: 0 }), hpa({ minReplicas: 3 })], 0],
  ["untouched by another namespace's autoscaler", [workload(), hpa({ minReplicas: 3 }, { namespace: 'other' })], 1],
  ["KEDA's minimum", [workload(), keda({ minReplicaCount: 2 })], 2],
  ["zero, which is KEDA's default minimum", [workload({ replicas: 2 }), keda()], 0],
  [
    'those of the Rollout that borrows the template',
    [
      workload({ replicas: 0 }),
      resource('argoproj.io/v1alpha1', 'Rollout', { replicas: 5, workloadRef: { kind: 'Deployment', name: 'app' } }),
    ],
    5,
  ],
])('replicas are %s', (_, objects, replicas) => {
  expect(normalise(objects).workloads.map((found) => found.replicas)).toEqual([replicas]);
});

test("a Deployment's strategy gets the server's defaults", () => {
  const [{ rollout }] = normalise(workload({ strategy: { rollingUpdate: { maxUnavailable: 0 } } })).workloads;
  expect(rollout).toEqual({ type: 'RollingUpdate', maxSurge: '25%', maxUnavailable: 0, path: ['spec', 'strategy'] });
});

test('Services with equal selectors share an entry, whatever the order of the keys', () => {
  const { index } = normalise([
    resource('v1', 'Service', { selector: { b: '2', a: '1' }, clusterIP: 'None' }, { name: 'peers' }),
    resource('v1', 'Service', { selector: { a: '1', b: '2' }, ports: [{ port: 80 }] }, { name: 'web' }),
    resource('v1', 'Service', { type: 'ExternalName' }, { name: 'outside' }),
  ]);
  expect(index.services).toEqual({
    default: {
      'a=1,b=2': [
        { name: 'peers', type: 'ClusterIP', headless: true, ports: [] },
        { name: 'web', type: 'ClusterIP', headless: false, ports: [{ port: 80 }] },
      ],
    },
  });
});

test('DaemonSets that select alike are indexed once', () => {
  const daemon = (name, arch) => workload({ kind: 'DaemonSet', name, pod: { nodeSelector: { [ARCH]: arch } } });
  const { index } = normalise([daemon('a', 'amd64'), daemon('b', 'amd64'), daemon('c', 'arm64')]);
  expect(index.daemonSets.map(({ nodeSelector }) => nodeSelector[ARCH])).toEqual(['amd64', 'arm64']);
});

test('a Deployment stays one workload whatever its fields hold', () => {
  const keys = fc.constantFrom(
    ...'name image env envFrom value valueFrom args command volumeMounts configMap items __proto__'.split(' '),
  );
  const { junk } = fc.letrec((tie) => ({
    junk: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 7, '', 'linux-amd64', '--x-image'),
      fc.array(tie('junk'), { maxLength: 2 }),
      fc.dictionary(keys, tie('junk'), { maxKeys: 4 }),
    ),
  }));
  const spec = fc.record({ containers: junk, initContainers: junk, volumes: junk, affinity: junk });
  const template = fc.oneof(junk, fc.record({ metadata: junk, spec }));
  fc.assert(
    fc.property(fc.record({ replicas: junk, strategy: junk, template }), (fields) => {
      expect(normalise(resource('apps/v1', 'Deployment', fields)).workloads).toHaveLength(1);
    }),
    { seed: 1, numRuns: 300 },
  );
});
