// Holds the built WASM against the real kube-scheduler. CONFORMANCE_COUNT and CONFORMANCE_SEED choose another run.
import { checkObjects, workload } from '../../support/project.js';
import { BRANCHES } from './branches.js';
import { clusters, draw, nodesOf, vagueProfiles } from './clusters.js';
import { startOracle } from './oracle.js';
import { APP_LABELS, RUNTIME_CLASS, workloadsOn } from './pods.js';

const STANDARD = { count: 600, seed: 1 };
const COUNT = Number(process.env.CONFORMANCE_COUNT ?? STANDARD.count);
const SEED = Number(process.env.CONFORMANCE_SEED ?? STANDARD.seed);
const PER_CLUSTER = 30;

function deploymentOf({ replicas, pod }, index) {
  const strategy = { rollingUpdate: { maxUnavailable: 0 } };
  const deployment = workload({ name: `w${index}`, replicas, strategy, pod });
  deployment.spec.selector.matchLabels = deployment.spec.template.metadata.labels = APP_LABELS;
  return JSON.parse(JSON.stringify(deployment));
}

async function predict(profile, deployments) {
  const { placements, findings } = await checkObjects(profile, [RUNTIME_CLASS, ...deployments]);
  return deployments.map(({ metadata: { name } }) => {
    const { pools, replicas } = placements.find(({ object }) => object.name === name);
    const own = findings.filter(({ object }) => object.name === name);
    const deadlock = own.some(({ rule }) => rule === 'rollout-deadlock');
    return { pools, fit: replicas.fit, deadlock, said: own.map(({ rule, message }) => `${rule}: ${message}`) };
  });
}

/** The ways in which a prediction claims less than the scheduler did. */
const overclaims = (predicted, real, replicas) => ({
  pools: real.pools.some((pool) => !predicted.pools.includes(pool)),
  fit: predicted.fit < real.fit,
  deadlock: predicted.deadlock && real.fit === replicas && !real.deadlock,
});

const CLAIMS = {
  'it names exactly the pools that take one pod': ({ full, real }) => String(full.pools) === String(real.pools),
  'its count is exact under at most one limit besides size': ({ exact, full, real }) => !exact || full.fit === real.fit,
  'it foresees exactly the stuck updates under such a limit': ({ exact, full, real }) =>
    !exact || full.deadlock === real.deadlock,
  'it raises no false alarm under several limits': ({ full, real, replicas }) =>
    !Object.values(overclaims(full, real, replicas)).includes(true),
  'it raises no false alarm from a profile that leaves things unsaid': ({ vague, real, replicas }) =>
    !Object.values(overclaims(vague, real, replicas)).includes(true),
};

async function tryCluster(oracle, seed, count) {
  const [profile] = draw(clusters, seed, 1);
  const [vagueProfile] = draw(vagueProfiles(profile), seed, 1);
  const drawn = draw(workloadsOn(profile), seed, count);
  const deployments = drawn.map(deploymentOf);
  const full = await predict(profile, deployments);
  const vague = await predict(vagueProfile, deployments);
  await oracle.useNodes(nodesOf(profile));

  const trials = [];
  for (const [index, { replicas, exact }] of drawn.entries()) {
    const { spec } = deployments[index].spec.template;
    // Only pod-level resources can be drawn invalid: below the sum of the containers'.
    if (spec.resources && !(await oracle.accepts(spec))) continue;
    const trial = { seed, profile, vagueProfile, spec, replicas, exact, full: full[index], vague: vague[index] };
    trials.push({ ...trial, real: await oracle.schedule(spec, replicas) });
  }
  return trials;
}

const trials = [];

beforeAll(
  async () => {
    const oracle = await startOracle();
    try {
      for (let round = 0; trials.length < COUNT; round++) {
        const count = Math.min(PER_CLUSTER, COUNT - trials.length);
        trials.push(...(await tryCluster(oracle, SEED * 100_000 + round, count)));
      }
    } finally {
      await oracle.stop();
    }
    const tally = (holds) => trials.filter(holds).length;
    process.stderr.write(
      `${trials.length} workloads on ${new Set(trials.map(({ seed }) => seed)).size} clusters, seed ${SEED}: ` +
        `${tally(({ real }) => real.fit === 0)} fit nowhere, ` +
        `${tally(({ real, replicas }) => real.fit > 0 && real.fit < replicas)} in part; ` +
        `${tally(({ exact }) => !exact)} have several limits, of which ` +
        `${tally(({ exact, full, real }) => !exact && full.fit > real.fit)} were counted too high\n`,
    );
  },
  180_000 + COUNT * 1000,
);

test.each(Object.entries(CLAIMS))('%s', (_, holds) => {
  const broken = trials.filter((trial) => !holds(trial));
  expect({ count: broken.length, first: JSON.stringify(broken[0]) }).toEqual({ count: 0 });
});

// Another seed, or a shorter run, may miss a rare branch by chance.
const testStandardRun = SEED === STANDARD.seed && COUNT >= STANDARD.count ? test : test.skip;

testStandardRun('the generator reaches every branch', () => {
  expect(Object.keys(BRANCHES).filter((name) => !trials.some(BRANCHES[name]))).toEqual([]);
});

test('every finding is worded in full', () => {
  const said = trials.flatMap(({ full, vague }) => [...full.said, ...vague.said]);
  expect(said.filter((text) => text.includes('<undefined>')).slice(0, 3)).toEqual([]);
});

test('every workload that does not fit gets exactly one error for it', () => {
  const rules = /^(\w+-mismatch|untolerated-taint|insufficient-resources|topology-key-missing|replicas-do-not-fit):/;
  const errors = ({ said }) => said.filter((text) => rules.test(text) && !text.startsWith('image')).length;
  const wrong = trials.filter(({ full, replicas }) => errors(full) !== (full.fit < replicas ? 1 : 0));
  expect(wrong.slice(0, 1).map((trial) => JSON.stringify(trial))).toEqual([]);
});
