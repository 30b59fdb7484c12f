// Holds the tolerations that a DaemonSet's pods are given against the real DaemonSet controller.
import { setTimeout as sleep } from 'node:timers/promises';
import { checkObjects, workload } from '../support/project.js';
import { startControlPlane } from './control-plane.js';

const DAEMON_SETS = '/apis/apps/v1/namespaces/default/daemonsets';
const SETTLE_SECONDS = 60;
const CONDITIONS = ['not-ready', 'unreachable', 'unschedulable', 'network-unavailable', 'out-of-service'];
const PRESSURES = ['disk-pressure', 'memory-pressure', 'pid-pressure'];

const pools = [...CONDITIONS, ...PRESSURES].flatMap((condition) =>
  ['NoSchedule', 'NoExecute'].map((effect) => ({
    name: `${condition}-${effect.toLowerCase()}`,
    arch: 'amd64',
    nodes: 1,
    taints: [{ key: `node.kubernetes.io/${condition}`, effect }],
  })),
);

let api;

beforeAll(async () => {
  api = await startControlPlane({ controllers: ['daemonset-controller'] });
  for (const { name, taints } of pools)
    await api.call('POST', '/api/v1/nodes', { metadata: { name }, spec: { taints } });
}, 180_000);

afterAll(() => api?.stop());

/** The nodes for which the controller made a pod. It names each in the pod's node affinity. */
async function nodesGivenAPod(name) {
  for (const deadline = Date.now() + SETTLE_SECONDS * 1000; Date.now() < deadline; await sleep(100)) {
    const { status } = await api.call('GET', `${DAEMON_SETS}/${name}`);
    const { items } = await api.call('GET', `/api/v1/namespaces/default/pods?labelSelector=app=${name}`);
    if (!status.observedGeneration || items.length < status.desiredNumberScheduled) continue;
    return items
      .map(({ spec }) => spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution)
      .map(({ nodeSelectorTerms }) => nodeSelectorTerms[0].matchFields[0].values[0]);
  }
  throw new Error(`The controller did not settle the DaemonSet ${name}.`);
}

test.each([
  ['plain', {}],
  ['host-network', { hostNetwork: true }],
  ['tolerant', { tolerations: [{ operator: 'Exists', effect: 'NoExecute' }] }],
])(
  'a %s DaemonSet reaches the nodes that the controller gives a pod',
  async (name, pod) => {
    const daemonSet = workload({ kind: 'DaemonSet', name, pod });
    await api.call('POST', DAEMON_SETS, daemonSet);
    const { placements } = await checkObjects({ pools }, daemonSet);
    expect(placements[0].pools.toSorted()).toEqual((await nodesGivenAPod(name)).sort());
  },
  2 * SETTLE_SECONDS * 1000,
);
