import { chartYaml, checkObjects, project, workload } from '../../support/project.js';
import { findingsOf, resource, X86_ONLY } from './support.js';

const BARE = { ...X86_ONLY, priorityClasses: [], runtimeClasses: [], storageClasses: [] };
const missing = (objects, profile = BARE) => findingsOf('missing-class', profile, objects);

const hook = (event, weight = 0, policy) => ({
  annotations: { 'helm.sh/hook': event, 'helm.sh/hook-weight': String(weight), 'helm.sh/hook-delete-policy': policy },
});
const priority = (metadata) =>
  resource('scheduling.k8s.io/v1', 'PriorityClass', undefined, { name: 'urgent', ...metadata });
const user = (kind, metadata) => workload({ kind, metadata, pod: { priorityClassName: 'urgent' } });

test.each([
  ['nothing creates it', [user('Deployment')], 1],
  ['the release creates it', [priority(), user('Pod')], 0],
  ['a pre-install Job needs an ordinary class', [priority(), user('Job', hook('pre-install,pre-upgrade'))], 1],
  ['a pre-upgrade Job finds it from the install', [priority(), user('Job', hook('pre-upgrade'))], 0],
  ['a pre-install Deployment can wait for it', [priority(), user('Deployment', hook('pre-install'))], 0],
  ['it is a lighter hook', [priority(hook('pre-install', -1)), user('Job', hook('pre-install'))], 0],
  ['it is a heavier hook', [priority(hook('pre-install', 1)), user('Job', hook('pre-install'))], 1],
  ['equal weights put its name later', [priority(hook('pre-install')), user('Job', hook('pre-install'))], 1],
  ['it is a hook that stays', [priority(hook('pre-install')), user('Deployment')], 0],
  ['it is a hook that is deleted', [priority(hook('pre-install', 0, 'hook-succeeded')), user('Deployment')], 1],
  ['it comes only with an upgrade', [priority(hook('pre-upgrade')), user('Deployment')], 1],
  ['it is built in', [workload({ pod: { priorityClassName: 'system-node-critical' } })], 0],
  ['the workload has no replicas', [workload({ replicas: 0, pod: { priorityClassName: 'urgent' } })], 0],
])('a PriorityClass where %s', async (_, objects, count) => {
  expect(await missing(objects)).toHaveLength(count);
});

test('classes that the profile lists, or says nothing of, are fine', async () => {
  expect(await missing(user('Pod'), { ...X86_ONLY, priorityClasses: ['urgent'] })).toEqual([]);
  expect(await missing(user('Pod'), X86_ONLY)).toEqual([]);
});

test("Helm creates a chart's RuntimeClass too late for a bare Pod, but not for a controller", async () => {
  const pod = { runtimeClassName: 'sandbox' };
  const folder = project({
    'cluster.yaml': BARE,
    'chart/Chart.yaml': chartYaml(),
    'chart/templates/all.yaml': [
      { ...resource('node.k8s.io/v1', 'RuntimeClass', undefined, { name: 'sandbox' }), handler: 'runsc' },
      workload({ kind: 'Pod', name: 'bare', pod }),
      workload({ name: 'retried', pod }),
    ],
  });
  const { findings, placements } = await folder.check('chart', '--profile', 'cluster.yaml', '--no-fixes');
  expect(findings).toMatchObject([{ rule: 'missing-class', object: { name: 'bare' } }]);
  expect(placements.find(({ object }) => object.name === 'bare').verdict).toBe('rejected');
});

describe('storage', () => {
  const spec = (more) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...more });
  const claim = (more) => resource('v1', 'PersistentVolumeClaim', spec(more));
  const storageClass = (annotations) =>
    resource('storage.k8s.io/v1', 'StorageClass', undefined, { name: 'fast', annotations });
  const fast = spec({ storageClassName: 'fast' });

  test.each([
    ['a claim', claim(fast)],
    [
      'a claim template',
      workload({ kind: 'StatefulSet', volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: fast }] }),
    ],
    [
      'an ephemeral volume',
      workload({ pod: { volumes: [{ name: 'data', ephemeral: { volumeClaimTemplate: { spec: fast } } }] } }),
    ],
  ])('%s needs its class', async (_, object) => {
    expect(await missing(object)).toMatchObject([{ level: 'error', line: 'storageClassName: fast' }]);
    expect(await missing([object, storageClass()])).toEqual([]);
  });

  const mounting = workload({ pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'app' } }] } });
  const templating = workload({
    kind: 'StatefulSet',
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: fast }],
  });

  test.each([
    ['its own claim has no such class', [templating], 'unschedulable', 0],
    ['it mounts a claim that has no such class', [mounting, claim(fast)], 'unschedulable', 0],
    ['it mounts a claim that gets no default', [mounting, claim()], 'unschedulable', 0],
    ['the release creates the class', [mounting, claim(fast), storageClass()], 'fits', 1],
    ['it mounts a claim from elsewhere', [mounting], 'fits', 1],
  ])('the verdict on a workload where %s', async (_, objects, verdict, fit) => {
    expect((await checkObjects(BARE, objects)).placements).toMatchObject([{ verdict, replicas: { fit } }]);
  });

  test.each([
    ['has no classes', { storageClasses: [] }, 1],
    ['has classes and no default', { storageClasses: ['fast'], defaultStorageClass: false }, 1],
    ['has a default', { storageClasses: ['fast'], defaultStorageClass: 'fast' }, 0],
    ['leaves its default unsaid', { storageClasses: ['fast'] }, 0],
  ])('a claim with no class, on a cluster that %s', async (_, classes, count) => {
    expect(await missing(claim({ storageClassName: null }), { ...X86_ONLY, ...classes })).toHaveLength(count);
  });

  test.each([
    ['asks for no class', [claim({ storageClassName: '' })]],
    ['names its volume', [claim({ ...fast, volumeName: 'disk' })]],
    ['has a volume of its class in the release', [claim(fast), resource('v1', 'PersistentVolume', fast)]],
    [
      'gets its default from the release',
      [claim(), storageClass({ 'storageclass.kubernetes.io/is-default-class': 'true' })],
    ],
  ])('a claim that %s is fine', async (_, objects) => {
    expect(await missing(objects)).toEqual([]);
  });
});
