// Holds what is said of releases together against the real kube-scheduler, and against an exhaustive search.
// CONFORMANCE_COUNT and CONFORMANCE_SEED choose another run.
import { EventEmitter, once } from 'node:events';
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

const COUNT = Number(process.env.CONFORMANCE_COUNT ?? 100);
const SEED = Number(process.env.CONFORMANCE_SEED ?? 1);
const PODS = '/api/v1/namespaces/default/pods';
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

/** All the clusters' nodes stand side by side, and a label keeps each pod on those of its own. */
async function schedule(api, trials) {
  const decisions = new EventEmitter();
  await api.watch(PODS, ({ object }) => {
    if (object.spec?.nodeName) decisions.emit(object.metadata.name, true);
    else if (object.status?.conditions?.some(({ reason }) => reason === 'Unschedulable'))
      decisions.emit(object.metadata.name, false);
  });
  let last;
  for (const [id, trial] of trials.entries()) {
    for (const { metadata, ...node } of nodesOf(profileOf(trial))) {
      last = { trial: String(id), [HOSTNAME]: metadata.name };
      const own = { name: `t${id}-${metadata.name}`, labels: { ...metadata.labels, ...last } };
      await api.call('POST', '/api/v1/nodes', { ...node, metadata: own });
    }
  }
  const create = (name, spec) => api.call('POST', PODS, { metadata: { name }, spec });
  // The scheduler learns of nodes a moment late, and in order.
  const seen = new Promise((resolve) => decisions.on('probe', (isBound) => isBound && resolve()));
  const containers = [{ name: 'probe', image: 'probe' }];
  await Promise.all([seen, create('probe', { containers, nodeSelector: last, tolerations: [{ operator: 'Exists' }] })]);

  const leavesPending = async (trial, id) => {
    for (const [index, pod] of podsOn(nodesIn(trial), trial).entries()) {
      const spec = podSpecOf(pod);
      const nodeSelector = { ...spec.nodeSelector, trial: String(id), [HOSTNAME]: pod.node };
      const name = `t${id}-${index}`;
      const [[isBound]] = await Promise.all([once(decisions, name), create(name, { ...spec, nodeSelector })]);
      if (!isBound) return true;
    }
    return false;
  };
  return Promise.all(trials.map(leavesPending));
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
      for (const [index, result] of results.entries()) result.isPending = pending[index];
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
