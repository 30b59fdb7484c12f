// Holds what is said of releases together against the real kube-scheduler, and against an exhaustive search.
// CONFORMANCE_COUNT and CONFORMANCE_SEED choose another run.
import { setTimeout as sleep } from 'node:timers/promises';
import { checkCluster, clusterOf } from '../../e2e/cluster/support.js';
import { startControlPlane } from '../control-plane.js';
import { draw, HOSTNAME, nodesOf } from '../scheduler/clusters.js';
import {
  canPlace,
  fitted,
  nodesIn,
  podsOn,
  podSpecOf,
  profileOf,
  releasesOf,
  trials as arbitrary,
} from './releases.js';

const COUNT = Number(process.env.CONFORMANCE_COUNT ?? 80);
const SEED = Number(process.env.CONFORMANCE_SEED ?? 1);
const PODS = '/api/v1/namespaces/default/pods';
const DECISION_SECONDS = 60;
const TOGETHER = ['cluster-does-not-fit', 'host-port-taken'];

async function predict(trial) {
  const report = await checkCluster(clusterOf(profileOf(trial), releasesOf(trial)), { fixes: false });
  const rules = report.findings.filter(({ level }) => level === 'error').map(({ rule }) => rule);
  return {
    fitsAlone: rules.every((rule) => [...TOGETHER, 'no-headroom'].includes(rule)),
    saidOverfull: rules.some((rule) => TOGETHER.includes(rule)),
    saidFragile: rules.includes('no-headroom'),
  };
}

const isBound = (pod) => !!pod.spec.nodeName;
const isDecided = (pod) => isBound(pod) || pod.status.conditions?.some(({ reason }) => reason === 'Unschedulable');

/** Creates the pods, and gives them back once `isDone` holds for each. */
async function place(api, round, specs, isDone = isDecided) {
  const create = ([id, spec]) =>
    api.call('POST', PODS, { metadata: { name: `${round}-${id}`, labels: { round } }, spec });
  await Promise.all(specs.map(create));
  for (const deadline = Date.now() + DECISION_SECONDS * 1000; Date.now() < deadline; await sleep(100)) {
    const { items } = await api.call('GET', `${PODS}?labelSelector=round%3D${round}`);
    if (items.every(isDone)) return items;
  }
  throw new Error(`The scheduler did not decide in ${DECISION_SECONDS} s.`);
}

/**
 * The numbers of the trials in which a pod stays Pending. All their nodes stand side by side, and a label keeps each pod
 * on those of its own. Each round places one more pod of every trial.
 */
async function schedule(api, trials) {
  let last;
  for (const [id, trial] of trials.entries()) {
    for (const { metadata, ...node } of nodesOf(profileOf(trial))) {
      last = { trial: String(id), [HOSTNAME]: metadata.name };
      const own = { name: `t${id}-${metadata.name}`, labels: { ...metadata.labels, ...last } };
      await api.call('POST', '/api/v1/nodes', { ...node, metadata: own });
    }
  }
  // The scheduler learns of nodes a moment late, and in order.
  const probe = { containers: [{ name: 'probe', image: 'probe' }], tolerations: [{ operator: 'Exists' }] };
  await place(api, 'probe', [[0, { ...probe, nodeSelector: last }]], isBound);

  const pending = new Set();
  const queues = trials.map((trial) => podsOn(nodesIn(trial), trial));
  for (let round = 0; queues.some((queue, id) => queue[round] && !pending.has(id)); round++) {
    const specs = queues.flatMap(({ [round]: pod }, id) => {
      if (!pod || pending.has(id)) return [];
      const spec = podSpecOf(pod);
      return [[id, { ...spec, nodeSelector: { ...spec.nodeSelector, trial: String(id), [HOSTNAME]: pod.node } }]];
    });
    for (const pod of await place(api, `r${round}`, specs))
      if (!isBound(pod)) pending.add(Number(pod.spec.nodeSelector.trial));
  }
  return pending;
}

const results = [];
const where = (holds) => results.filter(holds);

beforeAll(
  async () => {
    for (const trial of draw(arbitrary, SEED, COUNT * 5).map(fitted)) {
      if (results.length === COUNT) break;
      // One that fails by itself is not the matter here.
      if (!trial.apps.every((own) => canPlace(nodesIn(trial), { apps: [own] }))) continue;
      const said = await predict(trial);
      const nodes = nodesIn(trial);
      const isOverfull = !canPlace(nodes, trial);
      const isFragile = nodes.some((_, index) => !canPlace(nodes.toSpliced(index, 1), trial));
      if (said.fitsAlone) results.push({ trial, ...said, isOverfull, isFragile });
    }
    const scheduler = { profiles: [{ plugins: { postFilter: { disabled: [{ name: '*' }] } } }] };
    const api = await startControlPlane({ scheduler });
    try {
      const pending = await schedule(
        api,
        results.map(({ trial }) => trial),
      );
      for (const [index, result] of results.entries()) result.isPending = pending.has(index);
    } finally {
      await api.stop();
    }
    const count = (holds) => where(holds).length;
    process.stderr.write(
      `${results.length} clusters whose releases fit one by one, seed ${SEED}: ` +
        `${count((own) => own.isOverfull)} are overfull in any order, of which ` +
        `${count((own) => own.isOverfull && !own.saidOverfull)} were missed; the scheduler left a pod Pending on ` +
        `${count((own) => own.isPending && !own.isOverfull)} more, where another order fits; ` +
        `${count((own) => own.isFragile && !own.isOverfull)} fit but not without some node, of which ` +
        `${count((own) => own.isFragile && !own.isOverfull && !own.saidFragile)} were missed\n`,
    );
  },
  300_000 + COUNT * 2000,
);

test.each([
  ['wherever releases are said not to fit, the scheduler leaves a pod Pending', (own) => own.saidOverfull, 'isPending'],
  ['and no other order would place them', (own) => own.saidOverfull, 'isOverfull'],
  ['wherever headroom is said to lack, some node cannot be spared', (own) => own.saidFragile, 'isFragile'],
  ['the search agrees with the scheduler on what cannot be placed', (own) => own.isOverfull, 'isPending'],
])('%s', (_, applies, truth) => {
  expect(where(applies).length).toBeGreaterThan(COUNT / 10);
  expect(
    where((own) => applies(own) && !own[truth])
      .slice(0, 1)
      .map((own) => JSON.stringify(own)),
  ).toEqual([]);
});

test('at most a quarter of the overfull clusters are missed', () => {
  const overfull = where((own) => own.isOverfull);
  expect(overfull.filter((own) => !own.saidOverfull).length).toBeLessThanOrEqual(overfull.length / 4);
});
