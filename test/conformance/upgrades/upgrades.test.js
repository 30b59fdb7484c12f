// Holds the upgrade rules against `helm upgrade`, under both Helms, on a real API server.
import { set } from 'es-toolkit/compat';
import fc from 'fast-check';
import { chartYaml, project } from '../../support/project.js';
import { startControlPlane } from '../control-plane.js';
import { COUNT, oneOf, sample } from '../generated.js';
import { CHARTS } from './charts.js';
import { KINDS } from './kinds.js';
import { bindClaims, HELMS, runHelm } from './support.js';

const CLASSES = ['fast', 'slow'];
const PROFILE = { kubernetesVersion: '1.34', pools: [{ name: 'work', arch: 'amd64', nodes: 3 }] };
const UPGRADE = ['after', '--upgrade-from', 'before', '-p', 'cluster.yaml', '--no-fixes'];
const STEP = 'example.com/step';

/** Each is the number of a value for each field, before and after. One or two of them are drawn anew. */
function recipesOf([type, { fields, weight = 1 }]) {
  const choices = fc.record(
    Object.fromEntries(Object.entries(fields).map(([keys, { length }]) => [keys, fc.nat(length - 1)])),
  );
  const changed = fc.array(oneOf(...Object.keys(fields)), { minLength: 1, maxLength: 2 });
  const pairs = fc.tuple(choices, choices, changed).map(([before, other, keys]) => {
    const after = { ...before, ...Object.fromEntries(keys.map((key) => [key, other[key]])) };
    return { type, steps: [before, after] };
  });
  const changes = pairs.filter(({ steps }) => new Set(steps.map((step) => JSON.stringify(step))).size === 2);
  return sample(changes, Math.ceil((COUNT * weight) / 100));
}

function objectOf({ type, steps }, step, number) {
  const [apiVersion, kind] = type.split(' ');
  const object = { apiVersion, kind, ...JSON.parse(JSON.stringify(KINDS[type].object ?? {})) };
  set(object, 'metadata.name', `case-${number}`);
  for (const [keys, choice] of Object.entries(steps[step])) {
    const value = KINDS[type].fields[keys][choice];
    if (value !== undefined) set(object, keys, typeof value === 'function' ? value(number) : structuredClone(value));
  }
  object.metadata.annotations = { ...object.metadata.annotations, [STEP]: String(step) };
  return object;
}

let api;
const collections = new Map();
beforeAll(async () => {
  api = await startControlPlane();
  for (const name of CLASSES) {
    const body = { metadata: { name }, provisioner: 'example.com/disk', allowVolumeExpansion: true };
    await api.call('POST', '/apis/storage.k8s.io/v1/storageclasses', body);
  }
  for (const type of Object.keys(KINDS)) {
    const [apiVersion, kind] = type.split(' ');
    const top = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { name, namespaced } = (await api.call('GET', top)).resources.find((own) => own.kind === kind);
    collections.set(type, (namespace) =>
      namespace && namespaced ? `${top}/namespaces/${namespace}/${name}` : `${top}/${name}`,
    );
  }
}, 180_000);
afterAll(() => api?.stop());

/** Whether both objects could be created, so that a refusal is about the update. */
async function isSound(recipe, number) {
  for (const step of [0, 1]) {
    const object = objectOf(recipe, step, number);
    const url = collections.get(recipe.type)(object.metadata.namespace ?? 'default');
    if (!(await api.request('POST', `${url}?dryRun=All`, object)).ok) return false;
  }
  return true;
}

const chartOf = (name, objects) => ({
  [`${name}/Chart.yaml`]: chartYaml(),
  [`${name}/templates/all.yaml`]: objects.map((object) => JSON.stringify(object)).join('\n---\n'),
});

/** Helm goes on after a refusal, so one release holds all the objects. Gives the names of those that it updated. */
async function updatedBy(helm, folder) {
  const release = ['--namespace', helm, 'all'];
  expect(
    await runHelm(helm, api, ['install', '--create-namespace', ...release, folder.path('before')]),
  ).toBeUndefined();
  await bindClaims(api, helm);
  await runHelm(helm, api, ['upgrade', ...release, folder.path('after')]);
  const lists = await Promise.all([...collections.values()].map((url) => api.call('GET', url())));
  const updated = lists.flatMap(({ items }) => items).filter(({ metadata }) => metadata.annotations?.[STEP] === '1');
  return new Set(updated.map(({ metadata }) => metadata.name));
}

function described({ type, steps }) {
  const changes = Object.keys(steps[0]).flatMap((keys) => {
    const values = steps.map((step) => KINDS[type].fields[keys][step[keys]]);
    return values[0] === values[1] ? [] : `${keys}: ${values.map((value) => JSON.stringify(value)).join(' to ')}`;
  });
  return `${type}, ${changes.join('; ')}`;
}

test(
  'immutable-field is never an error on an update that is taken, and catches the refusals',
  async () => {
    const drawn = Object.entries(KINDS).flatMap(recipesOf);
    const sound = await Promise.all(drawn.map(isSound));
    const recipes = drawn.filter((_, index) => sound[index]);
    expect(new Set(recipes.map(({ type }) => type)).size).toBe(Object.keys(KINDS).length);

    // Each Helm gets objects of its own, since some kinds have no namespace.
    const [first, second] = HELMS.map((_, turn) => {
      const objectsAt = (step) => recipes.map((recipe, index) => objectOf(recipe, step, turn * recipes.length + index));
      const [before, after] = [0, 1].map(objectsAt);
      const folder = project({ ...chartOf('before', before), ...chartOf('after', after), 'cluster.yaml': PROFILE });
      return { folder, names: after.map(({ metadata }) => metadata.name) };
    });
    const { findings, failures } = await first.folder.check(...UPGRADE);
    expect(failures).toEqual([]);
    const levelsOf = (name) =>
      findings.flatMap(({ rule, object, level }) => (rule === 'immutable-field' && object.name === name ? level : []));

    const answers = [];
    for (const [turn, { folder, names }] of [first, second].entries()) {
      const updated = await updatedBy(HELMS[turn], folder);
      for (const [index, name] of names.entries()) {
        const about = `${HELMS[turn]}, ${described(recipes[index])}`;
        answers.push({ about, refused: !updated.has(name), levels: levelsOf(first.names[index]) });
      }
    }

    const refusals = answers.filter(({ refused }) => refused);
    const missed = refusals.filter(({ levels }) => levels.length === 0).map(({ about }) => about);
    const errors = answers.filter(({ levels }) => levels.includes('error'));
    const warned = answers.filter(({ refused, levels }) => !refused && levels.length > 0).length;
    process.stdout.write(
      `upgrades: ${answers.length} updates, ${refusals.length} refused, ${missed.length} of those missed, ` +
        `${errors.length} errors, ${warned} warnings on one that was taken\n${missed.map((one) => `missed: ${one}\n`).join('')}`,
    );
    expect(errors.filter(({ refused }) => !refused).map(({ about }) => about)).toEqual([]);
    expect(refusals.length).toBeGreaterThan(answers.length / 5);
    expect(missed.length).toBeLessThanOrEqual(refusals.length * 0.05);
  },
  COUNT * 3000 + 60_000,
);

test.each(Object.entries(CHARTS))(
  'a whole chart: %s',
  async (name, { before, after = before, rule, gone }) => {
    const files = (version, own) => Object.entries(own).map(([file, text]) => [`${version}/${file}`, text]);
    const folder = project({
      'before/Chart.yaml': chartYaml(),
      'after/Chart.yaml': chartYaml('demo', { version: '1.1.0' }),
      'cluster.yaml': PROFILE,
      ...Object.fromEntries([...files('before', before), ...files('after', after)]),
    });
    const breaks = async (helm) => {
      const namespace = `${helm}-${Object.keys(CHARTS).indexOf(name)}`;
      const release = ['--namespace', namespace, 'demo'];
      expect(
        await runHelm(helm, api, ['install', '--create-namespace', ...release, folder.path('before')]),
      ).toBeUndefined();
      const complaint = await runHelm(helm, api, ['upgrade', ...release, folder.path('after')]);
      if (!gone) return complaint !== undefined;
      const { ok, body } = await api.request('GET', `/api/v1/namespaces/${namespace}/${gone}`);
      return !ok || body.metadata.deletionTimestamp !== undefined;
    };
    const [report, ...broken] = await Promise.all([folder.check(...UPGRADE), ...HELMS.map(breaks)]);
    expect(broken).toEqual(HELMS.map(() => rule !== undefined));
    expect(report.findings.filter(({ level }) => level === 'error').map((own) => own.rule)).toEqual(rule ? [rule] : []);
  },
  120_000,
);
