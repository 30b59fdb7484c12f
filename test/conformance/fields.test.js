import fc from 'fast-check';
import pLimit from 'p-limit';
import { checkObjects } from '../support/project.js';
import { startControlPlane } from './control-plane.js';
import { podSpecs, RUNTIME_CLASS } from './fields-generator.js';

const COUNT = Number(process.env.CONFORMANCE_COUNT ?? 1000);
const SEED = Number(process.env.CONFORMANCE_SEED ?? 1);
const BATCH = 500;
const LABELS = { app: 'web' };

let api;

beforeAll(async () => {
  api = await startControlPlane();
  const runtimeClass = { metadata: { name: RUNTIME_CLASS }, handler: 'runsc' };
  await api.call('POST', '/apis/node.k8s.io/v1/runtimeclasses', runtimeClass);
});

afterAll(() => api?.stop());

function deploymentOf(spec, name) {
  const template = { metadata: { labels: LABELS }, spec };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { selector: { matchLabels: LABELS }, template },
  };
}

/** What the server makes of a Deployment and of its pod, from a strict client: "refused" or "valid". */
async function serverSays(deployment) {
  const dryRun = (url, validation, body) =>
    api.request('POST', `${url}?dryRun=All&fieldValidation=${validation}`, body);
  const deployments = '/apis/apps/v1/namespaces/default/deployments';
  const pod = { metadata: { name: 'pod', labels: LABELS }, spec: deployment.spec.template.spec };
  const strict = await dryRun(deployments, 'Strict', deployment);
  const lenient = strict.ok ? strict : await dryRun(deployments, 'Ignore', deployment);
  const created = lenient.ok ? await dryRun('/api/v1/namespaces/default/pods', 'Ignore', pod) : lenient;
  if (!created.ok) return { answer: 'refused', why: created.body.message };
  return { answer: strict.ok ? 'valid' : 'refused', why: strict.body.message };
}

/** The same from the rule. The server accepts a memory limit in thousandths, so that finding is left aside. */
function ruleSays({ findings, placements }, name) {
  const messages = findings
    .filter(
      ({ rule, level, object, message }) =>
        [rule, level, object?.name].join() === `invalid-field,error,${name}` && !/cannot start/.test(message),
    )
    .map(({ message }) => message);
  const isRejected = placements.find(({ object }) => object.name === name).verdict === 'rejected';
  return { answer: isRejected ? 'refused' : messages.length > 0 ? 'dropped' : 'valid', messages };
}

async function compare(deployments, profile) {
  const report = await checkObjects(
    profile,
    deployments.map((object) => JSON.stringify(object, null, 1)).join('\n---\n'),
  );
  return pLimit(4).map(deployments, async (deployment) => ({
    spec: JSON.stringify(deployment.spec.template.spec),
    server: await serverSays(deployment),
    rule: ruleSays(report, deployment.metadata.name),
  }));
}

test(
  `invalid-field agrees with the API server's dry run on ${COUNT} generated pods (seed ${SEED})`,
  async () => {
    const { major, minor } = await api.call('GET', '/version');
    const profile = { kubernetesVersion: `${major}.${minor}`, pools: [{ name: 'any', arch: 'amd64' }] };
    const deployments = fc
      .sample(podSpecs, { numRuns: COUNT, seed: SEED, unbiased: true })
      .map((spec, index) => deploymentOf(spec, `case-${index}`));

    const results = [];
    for (let start = 0; start < COUNT; start += BATCH)
      results.push(...(await compare(deployments.slice(start, start + BATCH), profile)));

    const disagreements = results.filter(({ server, rule }) => server.answer !== rule.answer);
    const tally = { valid: 0, refused: 0 };
    for (const { server } of results) tally[server.answer]++;
    process.stdout.write(
      `Kubernetes ${major}.${minor}: ${JSON.stringify(tally)}, ${disagreements.length} disagreements\n`,
    );
    expect(disagreements.slice(0, 20)).toEqual([]);
    expect(Math.min(...Object.values(tally))).toBeGreaterThan(0);
  },
  180_000 + COUNT * 100,
);
