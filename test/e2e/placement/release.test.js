import { apart, beside, HOSTNAME, place, pool, requesting, saying } from './support.js';

const sized = (name, fields) => pool(name, { allocatable: { memory: '4Gi' }, ...fields });
const SMALL = [sized('small')];
const using = (name, memory, fields) => ({
  kind: 'StatefulSet',
  name,
  ...fields,
  pod: { ...requesting({ memory }), ...fields?.pod },
});
const listening = (name, fields, protocol) => ({
  kind: 'DaemonSet',
  name,
  ...fields,
  pod: { containers: [{ ports: [{ containerPort: 53, hostPort: 53, protocol }] }] },
});
const crowded = (text) => ({ verdict: 'fits', rules: ['release-does-not-fit'], message: saying(text) });
const quiet = { rules: [] };
const PAIR = { replicas: 2 };
const ON_SSD = { pod: { nodeSelector: { disk: 'ssd' } } };
const SHUNNING = { kind: 'StatefulSet', pod: apart(HOSTNAME, { labelSelector: {} }) };

describe('workloads that fit one by one', () => {
  test.each([
    ['may fill the nodes exactly', SMALL, [using('a', '3Gi', PAIR), using('b', '1Gi', PAIR)], quiet],
    [
      'may not exceed their sum',
      SMALL,
      [using('a', '3Gi', PAIR), using('b', '512Mi', { replicas: 5 })],
      crowded('room for 8Gi'),
    ],
    [
      'may be too large to share nodes',
      SMALL,
      [using('a', '2100Mi', PAIR), using('b', '2100Mi')],
      crowded('3 pods would each take at least 2100Mi memory of one node, and the nodes have room for 2'),
    ],
    [
      'may crowd the pool that they select',
      [sized('ssd', { nodes: 1, labels: { disk: 'ssd' } }), sized('rest', { nodes: 9 })],
      [using('a', '3Gi', ON_SSD), using('b', '3Gi', ON_SSD)],
      crowded('ssd (1 node)'),
    ],
    [
      'fit on a pool with no ceiling',
      [sized('grows', { nodes: { min: 2 } })],
      [using('a', '3Gi', PAIR), using('b', '3Gi', PAIR)],
      quiet,
    ],
    [
      'unless a DaemonSet leaves no room on any node',
      [sized('grows', { nodes: { min: 2 } })],
      [using('a', '3Gi'), using('b', '2Gi', { kind: 'DaemonSet' })],
      crowded('DaemonSet b'),
    ],
    [
      'need not fit beside a Job, which can wait',
      SMALL,
      [using('a', '3Gi', PAIR), using('b', '3Gi', { kind: 'Job' })],
      quiet,
    ],
    [
      'cannot share a host port on every node',
      [pool('main')],
      [listening('a'), listening('b')],
      crowded('host port 53/TCP'),
    ],
    ['can share its number across protocols', [pool('main')], [listening('a'), listening('b', {}, 'UDP')], quiet],
    [
      'can share it on separate nodes',
      [pool('main')],
      ['a', 'b'].map((name) => listening(name, { kind: 'Pod' })),
      quiet,
    ],
    [
      'may all shun one another',
      [pool('main')],
      ['a', 'b', 'c'].map((name) => ({ name, ...SHUNNING })),
      crowded('anti-affinity'),
    ],
  ])('%s', async (_, pools, workloads, expected) => {
    expect(await place(pools, ...workloads)).toMatchObject(expected);
  });
});

describe('required pod affinity', () => {
  const seeking = (matchLabels, fields) => ({ pod: beside(HOSTNAME, { labelSelector: { matchLabels } }), ...fields });
  const DB = { app: 'db' };
  const early = { kind: 'Job', metadata: { annotations: { 'helm.sh/hook': 'pre-install' } } };
  const unmet = { verdict: 'fits', rules: ['pod-affinity-unmet'], message: saying('requires app=db') };

  test.each([
    ['is met by another workload', [seeking(DB), { name: 'db' }], quiet],
    ['is met by its own pods', [seeking({ app: 'app' })], quiet],
    ["may name a controller's label", [seeking({ ...DB, 'apps.kubernetes.io/pod-index': '0' }), { name: 'db' }], quiet],
    ['is unmet with no such pod', [seeking(DB), { name: 'cache' }], unmet],
    ['is unmet by a pod in another namespace', [seeking(DB), { name: 'db', metadata: { namespace: 'data' } }], unmet],
    ['is unmet by a workload scaled to zero', [seeking(DB), { name: 'db', replicas: 0 }], unmet],
    ['is unmet for a hook that runs before that pod exists', [seeking(DB, early), { name: 'db' }], unmet],
  ])('%s', async (_, workloads, expected) => {
    expect(await place([pool('main')], ...workloads)).toMatchObject(expected);
  });
});
