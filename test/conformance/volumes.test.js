// Holds mounts against the API server, and a volume's node affinity against the volume controller and the scheduler.
import fc from 'fast-check';
import { claimSpec, core, HOSTNAME, mounting, ZONE } from '../e2e/install/support.js';
import { checkObjects, workload } from '../support/project.js';
import { startControlPlane } from './control-plane.js';
import { COUNT, eventually, expectAgreement, hasError, maybe, oneOf, sample } from './generated.js';

const PODS = '/api/v1/namespaces/default/pods';
const ARCH = 'kubernetes.io/arch';
const TAINT = { key: 'db', effect: 'NoSchedule' };
const POOLS = [
  { name: 'east', arch: 'amd64', zones: ['a'], labels: { disk: 'ssd' } },
  { name: 'west', arch: 'arm64', zones: ['b'], labels: { disk: 'hdd' } },
  { name: 'north', arch: 'amd64', zones: ['c'], taints: [TAINT] },
].map((pool) => ({ ...pool, nodes: 1 }));

let api;
beforeAll(
  async () => (api = await startControlPlane({ scheduler: {}, controllers: 'persistentvolume-binder-controller' })),
);
afterAll(() => api?.stop());

test('a mount is an invalid field exactly when the API server refuses it', async () => {
  const name = oneOf('data', 'data', 'data', 'cache');
  const mount = fc.record({ name, mountPath: oneOf('/a', '/b', '/c', '/d') });
  const container = fc.array(fc.record({ volumeMounts: fc.array(mount, { maxLength: 2 }) }), {
    minLength: 1,
    maxLength: 1,
  });
  const volumes = fc.array(
    name.map((own) => ({ name: own, emptyDir: {} })),
    { maxLength: 2 },
  );
  const pods = sample(fc.record({ containers: container, initContainers: maybe(container), volumes })).map(
    (pod, index) => workload({ kind: 'Pod', name: `mounts-${index}`, pod }),
  );
  const report = await checkObjects('amd64', pods);
  const answers = [];
  for (const pod of pods) {
    const { ok, body } = await api.request('POST', `${PODS}?dryRun=All`, pod);
    answers.push({
      pod,
      stops: !ok,
      reason: body.message,
      flagged: hasError(report, 'invalid-field', pod.metadata.name),
    });
  }
  expectAgreement('mounts', answers);
});

const VALUES = { [ZONE]: ['a', 'b', 'c', 'd'], [ARCH]: ['amd64', 'arm64'], disk: ['ssd', 'hdd'] };
const key = oneOf(...Object.keys(VALUES));
const expression = key.chain((own) =>
  fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        key: oneOf(own),
        operator: oneOf('In', 'In', 'NotIn'),
        values: fc.subarray(VALUES[own], { minLength: 1, maxLength: 2 }),
      }),
    },
    fc.record({ key: oneOf(own), operator: oneOf('Exists', 'DoesNotExist') }),
  ),
);
const terms = fc.array(fc.record({ matchExpressions: fc.array(expression, { minLength: 1, maxLength: 2 }) }), {
  minLength: 1,
  maxLength: 2,
});
const placement = fc.record({
  nodeSelector: maybe(key.chain((own) => fc.record({ [own]: oneOf(...VALUES[own].slice(0, 3)) }))),
  tolerations: maybe(oneOf([{ key: 'db', operator: 'Exists' }])),
});

function objectsOf({ nodeSelectorTerms, pod, binding }, index) {
  const name = `volume-${index}`;
  const { accessModes, resources } = claimSpec();
  const shared = { accessModes, storageClassName: binding === 'class' ? name : '' };
  const claimRef = binding === 'claimRef' ? { namespace: 'default', name } : undefined;
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: name } }];
  return {
    '/apis/storage.k8s.io/v1/storageclasses': {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name },
      provisioner: 'kubernetes.io/no-provisioner',
      volumeBindingMode: 'WaitForFirstConsumer',
    },
    '/api/v1/persistentvolumes': core('PersistentVolume', name, {
      spec: {
        ...shared,
        claimRef,
        capacity: resources.requests,
        local: { path: '/data' },
        nodeAffinity: { required: { nodeSelectorTerms } },
      },
    }),
    '/api/v1/namespaces/default/persistentvolumeclaims': core('PersistentVolumeClaim', name, {
      spec: { ...shared, resources, volumeName: binding === 'volumeName' ? name : undefined },
    }),
    [PODS]: workload({ kind: 'Pod', name, pod: mounting({ ...pod, volumes }) }),
  };
}

/** Makes the pod, and removes it once the scheduler has answered. */
async function schedule(pod) {
  const url = `${PODS}/${pod.metadata.name}`;
  await api.call('POST', PODS, pod);
  const answer = await eventually(async () => {
    const { spec, status } = await api.call('GET', url);
    const refusal = status.conditions?.find(({ status: holds }) => holds === 'False')?.message;
    return spec.nodeName || refusal ? { node: spec.nodeName, refusal } : undefined;
  });
  await api.call('DELETE', `${url}?gracePeriodSeconds=0`);
  return answer;
}

/** The node that the pod gets, or null. The scheduler hears of a new volume a moment late, so a refusal is asked twice. */
async function nodeOf(pod) {
  const settled = () =>
    eventually(async () => {
      const { node, refusal } = await schedule(pod);
      return node ?? (/unbound immediate|" not found|not bound/.test(refusal) ? undefined : null);
    });
  return (await settled()) ?? settled();
}

test(
  'a pod with a local volume is unschedulable exactly when the scheduler finds it no node',
  async () => {
    for (const { name, arch, zones, labels, taints } of POOLS) {
      const metadata = { name, labels: { ...labels, [HOSTNAME]: name, [ARCH]: arch, [ZONE]: zones[0] } };
      await api.call('POST', '/api/v1/nodes', {
        metadata,
        spec: { taints },
        status: { allocatable: { pods: '100' }, capacity: { pods: '100' } },
      });
    }
    const recipes = sample(
      fc.record({ nodeSelectorTerms: terms, pod: placement, binding: oneOf('volumeName', 'claimRef', 'class') }),
      Math.ceil(COUNT / 3),
    );
    const answers = [];
    for (const [index, recipe] of recipes.entries()) {
      const objects = JSON.parse(JSON.stringify(objectsOf(recipe, index)));
      for (const [url, object] of Object.entries(objects)) if (url !== PODS) await api.call('POST', url, object);
      const node = await nodeOf(objects[PODS]);
      const { placements } = await checkObjects({ pools: POOLS }, Object.values(objects));
      const [{ verdict, pools }] = placements;
      if (node) expect({ recipe, pools }).toMatchObject({ pools: expect.arrayContaining([node]) });
      answers.push({ recipe, stops: node === null, flagged: verdict === 'unschedulable' });
    }
    expectAgreement('volume affinity', answers);
  },
  COUNT * 1000 + 60_000,
);
