// Generated clusters of several releases, and an exhaustive search for a way to place all their pods.
import { range } from 'es-toolkit';
import fc from 'fast-check';
import { autoscaler } from '../../e2e/cluster/support.js';
import { workload } from '../../support/project.js';
import { anyOf, sometimes, upTo, ZONE } from '../scheduler/clusters.js';

const TAINT = { key: 'dedicated', value: 'yes', effect: 'NoSchedule' };

const pool = fc.record({
  nodes: anyOf([1, 2, 2, 3]),
  zones: sometimes(40, fc.constant(['z1', 'z2'])),
  isTainted: sometimes(25, fc.constant(true)),
  cpu: anyOf([2000, 4000, 4000]),
  memory: anyOf([4096, 8192]),
});

const app = fc.record({
  isDaemon: sometimes(18, fc.constant(true)),
  replicas: anyOf([1, 1, 2, 3]),
  isAutoscaled: sometimes(20, fc.constant(true)),
  cpu: anyOf([250, 500, 700, 1000, 1300, 1800]),
  memory: anyOf([256, 512, 1024, 1500, 3000]),
  pools: sometimes(40, fc.uniqueArray(fc.nat(2), { minLength: 1, maxLength: 2 })),
  zone: sometimes(8, fc.constant('z1')),
  tolerates: sometimes(50, fc.constant(true)),
  hasPort: sometimes(12, fc.constant(true)),
});

export const trials = fc.record({ pools: upTo(3, pool), apps: fc.array(app, { minLength: 3, maxLength: 7 }) });

const amounts = ({ cpu, memory }) => ({ cpu: `${cpu}m`, memory: `${memory}Mi` });

export const profileOf = ({ pools }) => ({
  survive: ['node'],
  pools: pools.map((own, index) => ({
    name: `pool${index}`,
    arch: 'amd64',
    os: 'linux',
    nodes: own.nodes,
    zones: own.zones,
    labels: { pool: `pool${index}` },
    taints: own.isTainted && [TAINT],
    allocatable: { ...amounts(own), pods: '110' },
  })),
});

/** Its selectors name only pools and zones that the cluster has, and a DaemonSet's requests are small. */
export function fitted({ pools, apps }) {
  const fit = (own) => ({
    ...own,
    ...(own.isDaemon && { cpu: own.cpu / 2, memory: own.memory / 2 }),
    pools: own.pools?.map((index) => `pool${index % pools.length}`),
    zone: pools.some(({ zones }) => zones) && !own.isDaemon ? own.zone : undefined,
  });
  return { pools, apps: apps.map(fit) };
}

export function podSpecOf(own) {
  const matchExpressions = [{ key: 'pool', operator: 'In', values: own.pools }];
  const ports = own.hasPort && [{ containerPort: 80, hostPort: 80 }];
  return {
    containers: [{ name: 'main', image: 'example.com/app:1', resources: { requests: amounts(own) }, ports }],
    nodeSelector: own.zone && { [ZONE]: own.zone },
    tolerations: own.tolerates && [TAINT],
    affinity: own.pools && {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
    },
  };
}

export function releasesOf({ apps }) {
  const objectsOf = (own, name) => {
    if (own.isDaemon) return [workload({ kind: 'DaemonSet', name, pod: podSpecOf(own) })];
    const replicas = own.isAutoscaled ? undefined : own.replicas;
    const deployment = workload({ name, replicas, strategy: { type: 'Recreate' }, pod: podSpecOf(own) });
    return own.isAutoscaled ? [deployment, autoscaler(name, own.replicas)] : [deployment];
  };
  return Object.fromEntries(apps.map((own, index) => [`app${index}`, objectsOf(own, `app${index}`)]));
}

const takes = (node, own) =>
  (!node.isTainted || own.tolerates) &&
  (own.pools?.includes(node.pool) ?? true) &&
  (!own.zone || own.zone === node.zone);

export const nodesIn = ({ pools }) =>
  pools.flatMap((own, index) =>
    range(own.nodes).map((number) => ({
      ...own,
      name: `pool${index}-${number}`,
      pool: `pool${index}`,
      zone: own.zones?.[number % own.zones.length],
    })),
  );

/** The DaemonSets' pods first, each with its node, and then the others, the largest first. */
export const podsOn = (nodes, { apps }) => [
  ...apps.flatMap((own) =>
    own.isDaemon ? nodes.filter((node) => takes(node, own)).map(({ name }) => ({ ...own, node: name })) : [],
  ),
  ...apps.flatMap((own) => (own.isDaemon ? [] : Array(own.replicas).fill(own))).sort((a, b) => b.cpu - a.cpu),
];

/** Whether any order at all places every pod. */
export function canPlace(nodes, trial) {
  const pods = podsOn(nodes, trial);
  const deadEnds = new Set();
  const place = (index, free) => {
    const pod = pods[index];
    if (!pod) return true;
    const state = `${index} ${free.map(({ pool: name, zone, cpu, memory, hasPort }) => [name, zone, cpu, memory, hasPort].join()).sort()}`;
    if (deadEnds.has(state)) return false;
    const isPlaced = free.some((node, at) => {
      const left = {
        ...node,
        cpu: node.cpu - pod.cpu,
        memory: node.memory - pod.memory,
        hasPort: node.hasPort ?? pod.hasPort,
      };
      const isAllowed = takes(node, pod) && (pod.node ?? node.name) === node.name && !(node.hasPort && pod.hasPort);
      return isAllowed && left.cpu >= 0 && left.memory >= 0 && place(index + 1, free.with(at, left));
    });
    deadEnds.add(state);
    return isPlaced;
  };
  return place(0, nodes);
}
