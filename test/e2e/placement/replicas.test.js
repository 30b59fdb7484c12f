import { apart, beside, HOSTNAME, place, pool, requesting, saying, spread, ZONE } from './support.js';

const TWO = [pool('main')];
const ZONED = [pool('main', { nodes: 4, zones: ['z1', 'z2'], allocatable: { cpu: 2 } })];
const controlPlane = (fields) => [pool('control', { nodes: 1, taints: ['control:NoSchedule'], ...fields }), ...TWO];
const HOST_PORT = { containers: [{ ports: [{ containerPort: 80, hostPort: 80 }] }] };
const short = (fit, text) => ({ fit, verdict: 'unschedulable', rules: ['replicas-do-not-fit'], message: saying(text) });
const all = { fit: 5, verdict: 'fits', rules: [] };

describe('five replicas', () => {
  test.each([
    ['apart on two nodes', TWO, apart(HOSTNAME), short(2, 'room for 2 of its 5 pods')],
    ['apart in two zones', ZONED, apart(ZONE), short(2, ZONE)],
    ['apart by a label that no node has', TWO, apart(ZONE), all],
    ['apart from other pods', TWO, apart(HOSTNAME, { labelSelector: { matchLabels: { app: 'db' } } }), all],
    ['apart on uncounted nodes', [pool('main', { nodes: undefined })], apart(HOSTNAME), all],
    ['apart by an open label', [pool('main', { otherLabels: 'any' })], apart(ZONE), all],
    [
      'apart within the one zone they select',
      [pool('main', { otherLabels: 'any' })],
      { ...apart(ZONE), nodeSelector: { [ZONE]: 'z1' } },
      short(1, ZONE),
    ],
    [
      'apart on a pool that must grow',
      [pool('main', { nodes: { min: 4, max: 9 } })],
      apart(HOSTNAME),
      { fit: 5, verdict: 'needs-scale-up', message: saying('anti-affinity') },
    ],
    [
      'apart on a pool that cannot grow enough',
      [pool('main', { nodes: { min: 1, max: 4 } })],
      apart(HOSTNAME),
      short(4, '1 to 4 nodes'),
    ],
    ['with a host port', TWO, HOST_PORT, short(2, 'host port 80/TCP')],
    ['with a host port on one named node', TWO, { ...HOST_PORT, nodeName: 'n1' }, short(1, 'host port')],
    ['too large to share a node', ZONED, requesting({ cpu: 1.5 }), short(4, '1 pod on each node, at 1500m of 2 cpu')],
    ['beyond the pod count', [pool('main', { allocatable: { pods: 2 } })], {}, short(4, 'pods')],
    ['together in one zone', ZONED, { ...beside(ZONE), ...requesting({ cpu: 1 }) }, short(4, 'pod affinity')],
    ['spread with a tainted node as a domain', controlPlane(), spread(HOSTNAME), short(2, 'nodeTaintsPolicy: Honor')],
    ['spread honouring taints', controlPlane(), spread(HOSTNAME, { nodeTaintsPolicy: 'Honor' }), all],
    ['spread where the tainted pool may be empty', controlPlane({ nodes: { min: 0, max: 1 } }), spread(HOSTNAME), all],
    ['spread over too few domains', ZONED, spread(ZONE, { minDomains: 3 }), short(2, 'minDomains')],
    [
      'spread ignoring their own selector',
      ZONED,
      { ...spread(ZONE, { nodeAffinityPolicy: 'Ignore' }), nodeSelector: { [ZONE]: 'z1' } },
      short(1, 'nodeAffinityPolicy'),
    ],
    [
      'spread over zones that do not exist',
      TWO,
      spread(ZONE),
      { pools: [], fit: 0, rules: ['topology-key-missing'], line: saying(ZONE) },
    ],
    ['spread as a preference', TWO, spread(ZONE, { whenUnsatisfiable: 'ScheduleAnyway' }), all],
  ])('%s', async (_, pools, pod, expected) => {
    expect(await place(pools, { replicas: 5, pod })).toMatchObject(expected);
  });
});

describe('an update of a workload that fills its nodes', () => {
  const rolling = (rollingUpdate) => ({ strategy: { rollingUpdate } });

  test.each([
    ['hangs under the default strategy', 3, {}, true],
    ['proceeds once 25% is a whole pod', 4, {}, false],
    ['hangs at any size with maxUnavailable 0', 4, rolling({ maxUnavailable: 0 }), true],
    ['proceeds with maxUnavailable 1', 3, rolling({ maxUnavailable: 1 }), false],
    ['proceeds with no surge', 3, rolling({ maxSurge: 0 }), false],
    ['proceeds under Recreate', 3, { strategy: { type: 'Recreate' } }, false],
    ['proceeds in a StatefulSet', 3, { kind: 'StatefulSet' }, false],
    [
      'proceeds if only its own revision repels',
      3,
      { pod: apart(HOSTNAME, { matchLabelKeys: ['pod-template-hash'] }) },
      false,
    ],
    [
      'hangs on a port of the host network',
      1,
      { pod: { hostNetwork: true, containers: [{ ports: [{ containerPort: 9100 }] }] } },
      true,
    ],
  ])('%s', async (_, nodes, fields, hangs) => {
    const result = await place([pool('main', { nodes })], { replicas: nodes, pod: apart(HOSTNAME), ...fields });
    const warned = { rules: ['rollout-deadlock'], message: saying('maxUnavailable') };
    expect(result).toMatchObject({ verdict: 'fits', ...(hangs ? warned : { rules: [] }) });
  });
});

describe('a workload that scales to zero', () => {
  const keda = (name = 'app') => ({
    apiVersion: 'keda.sh/v1alpha1',
    kind: 'ScaledObject',
    metadata: { name },
    spec: { scaleTargetRef: { name } },
  });
  const oneCpu = (nodes) => [pool('main', { nodes, allocatable: { cpu: 1 } })];
  const pod = requesting({ cpu: 1 });

  test.each([
    ['makes no install wait for a node', oneCpu({ min: 0, max: 1 }), [{ pod }, keda()]],
    ['takes no room from the others', oneCpu(1), [{ pod }, keda(), { name: 'other', pod }, keda('other')]],
  ])('%s', async (_, pools, objects) => {
    expect(await place(pools, ...objects)).toMatchObject({
      rules: [],
      verdict: 'idle',
      replicas: { wanted: 0, fit: 0 },
    });
  });

  test('must still have a place for its first pod', async () => {
    expect(await place(oneCpu(1), { pod: requesting({ cpu: 2 }) }, keda())).toMatchObject({
      rules: ['insufficient-resources'],
      verdict: 'unschedulable',
    });
  });
});
