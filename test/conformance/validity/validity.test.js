import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk, groupBy, omit } from 'es-toolkit';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { check } from '../../../build/index.js';
import { project } from '../../support/project.js';
import { startControlPlane } from '../control-plane.js';
import { DEFINITION, mutants, SOUND } from './mutants.js';
import { oracleOf } from './oracle.js';

const COUNT = Number(process.env.CONFORMANCE_COUNT ?? 1500);
const SEED = Number(process.env.CONFORMANCE_SEED ?? 1);
const BATCH = 500;

let api, refusalOf, profile;

beforeAll(async () => {
  api = await startControlPlane();
  await api.call('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', DEFINITION);
  while (!(await api.request('GET', `/apis/${DEFINITION.spec.group}/v1`)).ok) await sleep(100);
  refusalOf = oracleOf(api);
  const { major, minor } = await api.call('GET', '/version');
  profile = { kubernetesVersion: `${major}.${minor}`, pools: [{ name: 'any', arch: 'amd64' }] };
});

afterAll(() => api?.stop());

/** For each object, the errors that say it is refused. Each is in a file of its own, and so a release of its own. */
async function errorsOf(objects) {
  const textOf = (object) => (object.kind === DEFINITION.spec.names.kind ? [DEFINITION, object] : [object]);
  const files = objects.map((object, i) => [
    `${i}.yaml`,
    textOf(object)
      .map((own) => JSON.stringify(own))
      .join('\n---\n'),
  ]);
  const { dir } = project({ ...Object.fromEntries(files), 'cluster.yaml': profile });
  const options = { cwd: dir, profiles: ['cluster.yaml'], offline: true, fixes: false, cache: false };
  const { findings, failures } = await check({ ...options, paths: files.map(([name]) => name) });
  expect(failures).toEqual([]);
  const errors = findings.filter(
    // What the server takes and no node can start is not the server's to judge.
    ({ rule, level, message }) => rule === 'invalid-field' && level === 'error' && !/cannot start/.test(message),
  );
  const bySource = groupBy(errors, ({ source }) => source);
  return files.map(([name]) => (bySource[name] ?? []).map(({ message }) => message.split('\n')[0]));
}

async function compare(samples) {
  const results = [];
  for (const batch of chunk(samples, BATCH)) {
    const errors = await errorsOf(batch.map(({ object }) => object));
    const judge = async ({ change, object }, i) => ({ change, errors: errors[i], refusal: await refusalOf(object) });
    results.push(...(await pLimit(4).map(batch, judge)));
  }
  return results;
}

test('both refuse a CRD whose version has no schema', async () => {
  const versions = DEFINITION.spec.versions.map((version) => omit(version, ['schema']));
  const spec = { ...DEFINITION.spec, names: { kind: 'Widget', plural: 'widgets' }, versions };
  const [result] = await compare([{ object: { ...DEFINITION, metadata: { name: 'widgets.example.com' }, spec } }]);
  expect(result).toMatchObject({
    refusal: expect.stringContaining('openAPIV3Schema: Required value'),
    errors: [expect.any(String)],
  });
});

test('the sound objects pass both', async () => {
  const results = await compare(SOUND.map((object) => ({ change: object.kind, object })));
  expect(results.filter(({ errors, refusal }) => refusal || errors.length > 0)).toEqual([]);
}, 120_000);

test(
  `invalid-field agrees with the API server on objects with one slip (seed ${SEED})`,
  async () => {
    const all = mutants();
    const size = Math.min(COUNT, all.length);
    const [samples] = fc.sample(fc.subarray(all, { minLength: size, maxLength: size }), { numRuns: 1, seed: SEED });
    const results = await compare(samples);
    const refused = results.filter(({ refusal }) => refusal);
    const missed = refused.filter(({ errors }) => errors.length === 0);
    const unfounded = results.filter(({ refusal, errors }) => !refusal && errors.length > 0);
    if (process.env.CONFORMANCE_LOG) writeFileSync(process.env.CONFORMANCE_LOG, JSON.stringify({ unfounded, missed }));
    process.stdout.write(
      `${size} of ${all.length} objects: ${refused.length} refused, ${missed.length} of those missed; ` +
        `${size - refused.length} accepted, ${unfounded.length} of those with an error\n`,
    );
    expect(unfounded.slice(0, 20)).toEqual([]);
    expect(refused.length).toBeGreaterThan(size / 4);
    expect(missed.length / refused.length).toBeLessThanOrEqual(0.1);
  },
  300_000 + COUNT * 200,
);
