// Asks the real kube-scheduler where a pod may go, and how many copies of it find a place.
import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { startControlPlane } from '../control-plane.js';
import { HOSTNAME, poolOf } from './clusters.js';
import { APP_LABELS, REVISION, RUNTIME_CLASS } from './pods.js';

const PODS = '/api/v1/namespaces/default/pods';
const NODES = '/api/v1/nodes';
const DECISION_SECONDS = 60;
const PROBE = 'probe';

/** Passes the scheduler's filters on exactly the nodes that it takes to be empty. */
const SHUNS_EVERY_POD = {
  containers: [{ name: 'probe', image: 'probe' }],
  tolerations: [{ operator: 'Exists' }],
  affinity: {
    podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: HOSTNAME, labelSelector: {} }] },
  },
};

/** The scheduler shows an extender the nodes that passed its own filters. This one only keeps probes from binding. */
async function startExtender(feasible) {
  const server = http.createServer(async (request, response) => {
    const { Pod, NodeNames } = await json(request);
    feasible.set(Pod.metadata.name, NodeNames);
    response.end(JSON.stringify({ NodeNames: Pod.metadata.labels[REVISION] === PROBE ? [] : NodeNames }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function schedulerSettings(extender) {
  const urlPrefix = `http://127.0.0.1:${extender.address().port}`;
  return {
    extenders: [{ urlPrefix, filterVerb: 'filter', nodeCacheCapable: true, httpTimeout: `${DECISION_SECONDS}s` }],
    // All pods have one priority, so a search for victims would only cost time.
    profiles: [{ plugins: { postFilter: { disabled: [{ name: '*' }] } } }],
  };
}

export async function startOracle() {
  const feasible = new Map();
  const extender = await startExtender(feasible);
  const api = await startControlPlane({ scheduler: schedulerSettings(extender) });
  const decisions = new EventEmitter();
  let serial = 0;
  await api.call('POST', '/apis/node.k8s.io/v1/runtimeclasses', RUNTIME_CLASS);
  await api.watch(PODS, ({ object }) => {
    const refused = object.status?.conditions?.some(({ reason }) => reason === 'Unschedulable');
    if (refused || object.spec?.nodeName) decisions.emit(object.metadata.name, !refused);
  });

  const remove = (pods) =>
    Promise.all(pods.map(({ name }) => api.call('DELETE', `${PODS}/${name}?gracePeriodSeconds=0`)));

  /** Creates a pod for each revision given, until one stays Pending; then removes them all. */
  async function place(spec, revisions) {
    const pods = [];
    for (const revision of revisions) {
      const name = `pod-${serial++}`;
      const [[bound]] = await Promise.all([
        once(decisions, name, { signal: AbortSignal.timeout(DECISION_SECONDS * 1000) }),
        api.call('POST', PODS, { metadata: { name, labels: { ...APP_LABELS, [REVISION]: revision } }, spec }),
      ]);
      pods.push({ name, bound });
      if (!bound) break;
    }
    const nodes = feasible.get(pods[0].name) ?? [];
    // The Pending pod goes first, or it would take a place as soon as one is free.
    const placed = pods.filter(({ bound }) => bound);
    await remove(pods.slice(placed.length));
    await remove(placed);
    return { nodes: nodes.toSorted(), bound: placed.length };
  }

  let nodeNames = [];

  /** The scheduler learns of nodes and of deleted pods a moment late. */
  async function untilSeenEmpty() {
    for (const deadline = Date.now() + DECISION_SECONDS * 1000; Date.now() < deadline; await sleep(20)) {
      if (String((await place(SHUNS_EVERY_POD, [PROBE])).nodes) === String(nodeNames)) return;
    }
    throw new Error(`The scheduler did not see the nodes ${nodeNames} empty.`);
  }

  return {
    /** Replaces the cluster's nodes, and waits until the scheduler knows the new ones. */
    async useNodes(nodes) {
      for (const name of nodeNames.splice(0)) await api.call('DELETE', `${NODES}/${name}`);
      await untilSeenEmpty();
      for (const node of nodes) await api.call('POST', NODES, node);
      nodeNames = nodes.map(({ metadata }) => metadata.name).sort();
      await untilSeenEmpty();
    },
    accepts: async (spec) => (await api.request('POST', `${PODS}?dryRun=All`, { metadata: { name: 'dry' }, spec })).ok,
    /** Installs the replicas, and then tries the first pod of an update. */
    async schedule(spec, replicas) {
      const { nodes, bound } = await place(spec, [...Array(replicas).fill('old'), 'new']);
      if (bound > 0) await untilSeenEmpty();
      return { pools: [...new Set(nodes.map(poolOf))], fit: Math.min(bound, replicas), deadlock: bound === replicas };
    },
    async stop() {
      await api.stop();
      extender.close().closeAllConnections();
    },
  };
}
