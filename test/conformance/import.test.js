// Imports the nodes of a real control plane, and holds the profile's verdicts against its scheduler.
// CONFORMANCE_COUNT (pods) and CONFORMANCE_SEED choose another run.
import { EventEmitter, once } from 'node:events';
import fc from 'fast-check';
import { parse } from 'yaml';
import { importProfile } from '../../src/config/import/import.ts';
import { checkObjects, workload } from '../support/project.js';
import { startControlPlane } from './control-plane.js';

const COUNT = Number(process.env.CONFORMANCE_COUNT ?? 160);
const SEED = Number(process.env.CONFORMANCE_SEED ?? 1);
const PODS_PER_CLUSTER = 20;
const PODS = '/api/v1/namespaces/default/pods';

const LABELS = {
  'kubernetes.io/arch': ['amd64', 'arm64'],
  'topology.kubernetes.io/zone': ['east', 'west', 'north'],
  tier: ['web', 'db'],
  'example.com/disk': ['ssd', 'true', '1.10'],
};
const TAINTS = [
  { key: 'CriticalAddonsOnly', value: 'true', effect: 'NoSchedule' },
  { key: 'dedicated', value: 'db', effect: 'NoExecute' },
  { key: 'dedicated', effect: 'NoSchedule' },
  { key: 'spot', value: 'yes', effect: 'PreferNoSchedule' },
];

const oneOf = (values) => fc.constantFrom(...values);
const sometimes = (values) => oneOf([undefined, ...values]);

const group = fc.record({
  count: fc.integer({ min: 1, max: 4 }),
  arch: oneOf(LABELS['kubernetes.io/arch']),
  zones: fc.subarray(LABELS['topology.kubernetes.io/zone']),
  labels: fc.record({ tier: sometimes(LABELS.tier), 'example.com/disk': sometimes(LABELS['example.com/disk']) }),
  taints: fc.subarray(TAINTS, { maxLength: 1 }),
  size: fc.record({
    cpu: oneOf(['1900m', '4']),
    memory: oneOf(['3Gi', '12Gi']),
    'nvidia.com/gpu': sometimes(['0', '1']),
  }),
});

const expression = oneOf(Object.keys(LABELS)).chain((key) =>
  fc.oneof(
    fc.record({
      key: oneOf([key]),
      operator: oneOf(['In', 'NotIn']),
      values: fc.subarray(LABELS[key], { minLength: 1 }),
    }),
    fc.record({ key: oneOf([key]), operator: oneOf(['Exists', 'DoesNotExist']) }),
  ),
);

const pod = fc.record({
  matchExpressions: fc.array(expression, { maxLength: 2 }),
  tolerations: fc.subarray(TAINTS),
  limits: sometimes([{ cpu: '1900m' }, { cpu: '2' }, { memory: '3Gi' }, { memory: '3073Mi' }, { 'nvidia.com/gpu': 1 }]),
});

const cluster = fc.record({
  groups: fc.array(group, { minLength: 1, maxLength: 4 }),
  pods: fc.array(pod, { minLength: PODS_PER_CLUSTER, maxLength: PODS_PER_CLUSTER }),
});

function nodesOf({ count, arch, zones, labels, taints, size }, prefix) {
  return Array.from({ length: count }, (_, index) => {
    const name = `${prefix}-${index}`;
    const added = {
      'kubernetes.io/hostname': name,
      'kubernetes.io/os': 'linux',
      'kubernetes.io/arch': arch,
      'topology.kubernetes.io/zone': zones[index % zones.length],
    };
    const allocatable = { ...size, pods: '110' };
    return { metadata: { name, labels: { ...labels, ...added } }, spec: { taints }, status: { allocatable } };
  });
}

function podOf({ matchExpressions, tolerations, limits }, name) {
  const required = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } };
  const affinity = matchExpressions.length > 0 ? { nodeAffinity: required } : undefined;
  return workload({ kind: 'Pod', name, pod: { affinity, tolerations, containers: [{ resources: { limits } }] } });
}

let api;
const outcomes = new EventEmitter();

beforeAll(async () => {
  api = await startControlPlane({ scheduler: {} });
  await api.watch(PODS, ({ object: { metadata, spec, status } }) => {
    const refusal = status.conditions?.find(({ reason }) => reason === 'Unschedulable');
    if (spec.nodeName || refusal) outcomes.emit(metadata.name, Boolean(spec.nodeName));
  });
});
afterAll(() => api?.stop());

/** Whether the scheduler binds the pod on an empty cluster. */
async function isScheduled(object) {
  const outcome = once(outcomes, object.metadata.name);
  await api.call('POST', PODS, object);
  const [bound] = await outcome;
  await api.call('DELETE', `${PODS}/${object.metadata.name}?gracePeriodSeconds=0`);
  return bound;
}

/** The scheduler learns of nodes in order, so once it binds a pod to the last one it knows them all. */
async function untilKnown({ metadata: { name } }) {
  const pod = { nodeSelector: { 'kubernetes.io/hostname': name }, tolerations: [{ operator: 'Exists' }] };
  for (let attempt = 0; !(await isScheduled(workload({ kind: 'Pod', name: `${name}-${attempt}`, pod }))); attempt++);
}

test(
  'a profile imported from the nodes gives the verdicts of the scheduler',
  async () => {
    const clusters = fc.sample(cluster, { numRuns: Math.ceil(COUNT / PODS_PER_CLUSTER), seed: SEED, unbiased: true });
    const tally = { true: 0, false: 0 };
    for (const [round, { groups, pods }] of clusters.entries()) {
      await api.call('DELETE', '/api/v1/nodes');
      const nodes = groups.flatMap((each, index) => nodesOf(each, `node-${round}-${index}`));
      for (const node of nodes) await api.call('POST', '/api/v1/nodes', node);
      await untilKnown(nodes.at(-1));

      const profile = importProfile([{ name: 'nodes', text: JSON.stringify(await api.call('GET', '/api/v1/nodes')) }]);
      const { pools } = parse(profile);
      expect(pools.length).toBeLessThanOrEqual(groups.length);
      expect(pools.reduce((sum, pool) => sum + pool.nodes, 0)).toBe(nodes.length);

      const objects = pods.map((each, index) => podOf(each, `pod-${round}-${index}`));
      const { placements } = await checkObjects(Buffer.from(profile), objects);
      for (const object of objects) {
        const scheduled = await isScheduled(object);
        const { verdict } = placements.find((placement) => placement.object.name === object.metadata.name);
        expect({ profile, object, verdict }).toEqual({
          profile,
          object,
          verdict: scheduled ? 'fits' : 'unschedulable',
        });
        tally[scheduled]++;
      }
    }
    expect(Math.min(tally.true, tally.false)).toBeGreaterThan(COUNT / 10);
    process.stdout.write(
      `${clusters.length} imported clusters: ${tally.true} bound and ${tally.false} Pending pods agree\n`,
    );
  },
  COUNT * 500 + 60_000,
);
