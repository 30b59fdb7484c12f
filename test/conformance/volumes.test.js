// Holds mounts against the API server, and a volume's node affinity against the volume controller and the scheduler.
import fc from 'fast-check';
import { claimSpec, core, HOSTNAME, mounting, ZONE } from '../e2e/install/support.js';
import { checkObjects, workload } from '../support/project.js';
import { startControlPlane } from './control-plane.js';
import { COUNT, eventually, expectAgreement, hasError, maybe, oneOf, sample } from './generated.js';

const PODS = '/api/v1/namespaces/default/pods';
const VOLUMES = '/api/v1/persistentvolumes';
const CLAIMS = '/api/v1/namespaces/default/persistentvolumeclaims';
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
    storageClass: {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name },
      provisioner: 'kubernetes.io/no-provisioner',
      volumeBindingMode: 'WaitForFirstConsumer',
    },
    volume: core('PersistentVolume', name, {
      spec: {
        ...shared,
        claimRef,
        capacity: resources.requests,
        local: { path: '/data' },
        nodeAffinity: { required: { nodeSelectorTerms } },
      },
    }),
    claim: core('PersistentVolumeClaim', name, {
      spec: { ...shared, resources, volumeName: binding === 'volumeName' ? name : undefined },
    }),
    pod: workload({ kind: 'Pod', name, pod: mounting({ ...pod, volumes }) }),
  };
}

const untilPhase = (url, { metadata }, phase) =>
  eventually(async () => (await api.call('GET', `${url}/${metadata.name}`)).status.phase === phase || undefined);

/** The scheduler refuses a pod until the volume controller has dealt with its volume and claim, so wait for that. */
async function provide({ storageClass, volume, claim }) {
  await api.call('POST', '/apis/storage.k8s.io/v1/storageclasses', storageClass);
  await api.call('POST', VOLUMES, volume);
  await untilPhase(VOLUMES, volume, 'Available');
  await api.call('POST', CLAIMS, claim);
  const waitsForPod = claim.spec.storageClassName === storageClass.metadata.name;
  if (!waitsForPod) await untilPhase(CLAIMS, claim, 'Bound');
}

/** The node that the pod got, null if it was refused, or undefined so far. */
async function nodeOf({ metadata }) {
  const { spec, status } = await api.call('GET', `${PODS}/${metadata.name}`);
  return spec.nodeName ?? (status.conditions?.some(({ reason }) => reason === 'Unschedulable') ? null : undefined);
}

/** The scheduler learns of each kind in order. Once it binds the last claim on the last node, it knows all before them. */
async function untilSchedulerKnowsAll() {
  const matchExpressions = [{ key: HOSTNAME, operator: 'In', values: [POOLS.at(-1).name] }];
  const pod = { tolerations: [{ operator: 'Exists' }] };
  const probe = objectsOf({ nodeSelectorTerms: [{ matchExpressions }], pod, binding: 'class' }, 'probe');
  await provide(probe);
  await api.call('POST', PODS, probe.pod);
  await eventually(async () => (await nodeOf(probe.pod)) ?? undefined);
}

test(
  'a pod with a local volume is unschedulable exactly when the scheduler finds it no node',
  async () => {
    const room = { pods: String(COUNT) };
    for (const { name, arch, zones, labels, taints } of POOLS) {
      const metadata = { name, labels: { ...labels, [HOSTNAME]: name, [ARCH]: arch, [ZONE]: zones[0] } };
      await api.call('POST', '/api/v1/nodes', {
        metadata,
        spec: { taints },
        status: { allocatable: room, capacity: room },
      });
    }
    const recipes = sample(
      fc.record({ nodeSelectorTerms: terms, pod: placement, binding: oneOf('volumeName', 'claimRef', 'class') }),
      Math.ceil(COUNT / 3),
    );
    const trials = recipes.map((recipe, index) => ({
      recipe,
      objects: JSON.parse(JSON.stringify(objectsOf(recipe, index))),
    }));
    for (const { objects } of trials) await provide(objects);
    await untilSchedulerKnowsAll();
    for (const { objects } of trials) await api.call('POST', PODS, objects.pod);

    const answers = [];
    for (const { recipe, objects } of trials) {
      const node = await eventually(() => nodeOf(objects.pod));
      const { placements } = await checkObjects({ pools: POOLS }, Object.values(objects));
      const [{ verdict, pools }] = placements;
      if (node) expect({ recipe, pools }).toMatchObject({ pools: expect.arrayContaining([node]) });
      answers.push({ recipe, stops: node === null, flagged: verdict === 'unschedulable' });
    }
    expectAgreement('volume affinity', answers);
  },
  COUNT * 1000 + 60_000,
);
