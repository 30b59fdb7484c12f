// Holds drain-blocked against the real disruption controller and the real eviction API.
import { setTimeout as sleep } from 'node:timers/promises';
import { budget } from '../../e2e/cluster/support.js';
import { checkObjects, workload } from '../../support/project.js';
import { startControlPlane } from '../control-plane.js';

const SETTLE_SECONDS = 120;
const NAMESPACE = 'namespaces/default';
const PATHS = {
  Pod: `/api/v1/${NAMESPACE}/pods`,
  Deployment: `/apis/apps/v1/${NAMESPACE}/deployments`,
  StatefulSet: `/apis/apps/v1/${NAMESPACE}/statefulsets`,
  DaemonSet: `/apis/apps/v1/${NAMESPACE}/daemonsets`,
  PodDisruptionBudget: `/apis/policy/v1/${NAMESPACE}/poddisruptionbudgets`,
};

/** What a budget selects, each as a kind and its pods. */
const SELECTIONS = [
  [['Deployment', 1]],
  [['Deployment', 2]],
  [['StatefulSet', 3]],
  [['Deployment', 0]],
  [['Pod', 1]],
  [['DaemonSet', 1]],
  [
    ['Deployment', 1],
    ['StatefulSet', 1],
  ],
  [
    ['Deployment', 2],
    ['Pod', 1],
  ],
  [
    ['Deployment', 2],
    ['DaemonSet', 1],
  ],
];

const BUDGETS = [
  ...[0, 1, 2, 3, '0%', '50%', '51%', '67%', '100%'].map((minAvailable) => [{ minAvailable }]),
  ...[0, 1, '0%', '1%'].map((maxUnavailable) => [{ maxUnavailable }]),
  [{}],
  [{ minAvailable: 0 }, { maxUnavailable: 1 }],
];

const trials = SELECTIONS.flatMap((selection) => BUDGETS.map((budgets) => ({ selection, budgets })));

function objectsOf({ selection, budgets }, index) {
  const trial = `t${index}`;
  const workloads = selection.map(([kind, pods]) => {
    const counted = {
      Deployment: { replicas: pods },
      StatefulSet: { replicas: pods, podManagementPolicy: 'Parallel' },
    };
    const object = workload({ kind, name: `${trial}-${kind.toLowerCase()}`, ...counted[kind] });
    object.metadata.labels.trial = trial;
    return object;
  });
  const selector = { matchLabels: { trial } };
  return [
    ...workloads,
    ...budgets.map((spec, number) => budget(`${trial}-${number}`, undefined, { ...spec, selector })),
  ];
}

const podCount = ({ selection }) => selection.reduce((sum, [, pods]) => sum + pods, 0);
const trialOf = (name) => trials[Number(/^t(\d+)/.exec(name)[1])];

async function until(what, read, holds) {
  for (const deadline = Date.now() + SETTLE_SECONDS * 1000; Date.now() < deadline; await sleep(250)) {
    const { items } = await read();
    if (holds(items)) return items;
  }
  throw new Error(`${what} in ${SETTLE_SECONDS} s.`);
}

async function tryEvictions(api, objects) {
  const list = (kind) => () => api.call('GET', PATHS[kind]);
  const create = (own) => Promise.all(own.map((object) => api.call('POST', PATHS[object.kind], object)));
  await api.call('POST', '/api/v1/nodes', { metadata: { name: 'node' } });
  await create(objects.filter(({ kind }) => kind !== 'PodDisruptionBudget'));
  const total = trials.reduce((sum, trial) => sum + podCount(trial), 0);
  const pods = await until('The pods were not all created', list('Pod'), ({ length }) => length === total);
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  await Promise.all(pods.map((pod) => api.call('PUT', `${PATHS.Pod}/${pod.metadata.name}/status`, { ...pod, status })));

  await create(objects.filter(({ kind }) => kind === 'PodDisruptionBudget'));
  const isCounted = ({ metadata, status: { conditions = [], currentHealthy } }) =>
    conditions.some(({ reason }) => reason === 'SyncFailed' || currentHealthy === podCount(trialOf(metadata.name)));
  await until('The budgets were not all counted', list('PodDisruptionBudget'), (items) => items.every(isCounted));

  // A drain leaves the pods of DaemonSets alone.
  for (const { metadata } of pods.filter((pod) => pod.metadata.ownerReferences?.[0].kind !== 'DaemonSet')) {
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: metadata.name } };
    const { ok, body } = await api.request('POST', `${PATHS.Pod}/${metadata.name}/eviction?dryRun=All`, eviction);
    if (!ok) expect(body.message).toMatch(/disruption ?budget/i);
    trialOf(metadata.name).isRefused ||= !ok;
  }
}

beforeAll(async () => {
  const objects = trials.flatMap(objectsOf);
  const { findings } = await checkObjects({ pools: [{ name: 'work', arch: 'amd64', nodes: 1 }] }, objects);
  for (const { rule, object } of findings) if (rule === 'drain-blocked') trialOf(object.name).isSaid = true;
  const api = await startControlPlane({ controllers: 'deployment,replicaset,statefulset,daemonset,disruption' });
  await tryEvictions(api, objects).finally(api.stop);
  const refused = trials.filter(({ isRefused }) => isRefused);
  process.stderr.write(`${trials.length} budgets: the eviction API refuses under ${refused.length}\n`);
}, 600_000);

const shown = (own) => own.map(({ selection, budgets }) => JSON.stringify([selection, budgets]));

test('wherever a drain is said to be blocked, the eviction API refuses', () => {
  expect(trials.filter(({ isSaid }) => isSaid).length).toBeGreaterThan(trials.length / 4);
  expect(shown(trials.filter(({ isSaid, isRefused }) => isSaid && !isRefused))).toEqual([]);
});

test('wherever the eviction API refuses, the drain is said to be blocked', () => {
  expect(shown(trials.filter(({ isSaid, isRefused }) => isRefused && !isSaid))).toEqual([]);
});
