// A tick means checked. PROPERTY_SEED and PROPERTY_RUNS try other repositories, and more of them.
import fc from 'fast-check';
import { project, toYaml, workload } from '../../support/project.js';
import { FAULTS, WAYS } from './ways.js';

const seed = Number(process.env.PROPERTY_SEED ?? 1);
const numRuns = Number(process.env.PROPERTY_RUNS ?? 2);

const GAP_RULES = ['unchecked-workload', 'unchecked-release', 'nothing-rendered', 'broken-switch'];

/** Silencing the word about a gap must not bring the tick back. */
const SILENCERS = [
  {},
  { rules: Object.fromEntries(GAP_RULES.map((rule) => [rule, 'off'])) },
  { ignore: GAP_RULES.map((rule) => ({ rule, reason: 'Known' })) },
];

const hidden = ([way, hide]) =>
  fc
    .tuple(fc.constantFrom('Deployment', 'StatefulSet', 'Job', 'Pod'), fc.constantFrom(...FAULTS))
    .map(([kind, fault]) => {
      const name = `${way}-x`;
      const [sound, faulty] = [{}, fault.pod].map((pod) => toYaml(workload({ kind, name: 'suspect', pod })));
      return { name, ...hide({ name, sound, faulty, fault }) };
    });

const repositories = fc.tuple(...Object.entries(WAYS).map(hidden));
const filesOf = (sources, side) => Object.assign({}, ...sources.map((source) => source[side]));
const CLUSTER = { 'arm.yaml': { pools: [{ name: 'arm', arch: 'arm64', nodes: 3 }] } };
const ARGS = ['.', '-p', 'arm.yaml', '--offline'];

const isAbout = (name) => (source) => source.split(/[/ ]|\.yaml/).includes(name);

/** The sources and files that fail a run. */
const errorsIn = ({ findings, failures }) =>
  [...findings.filter(({ level }) => level === 'error'), ...failures].flatMap(({ source, location }) => [
    source,
    location?.file ?? '',
  ]);

test('a hidden fault is reported or named as unchecked, and no table ticks its source', async () => {
  const property = fc.asyncProperty(repositories, fc.constantFrom(...SILENCERS), async (sources, config) => {
    const folder = project({ ...CLUSTER, '.arch-lint.yaml': config, ...filesOf(sources, 'files') }).commitAll();
    const report = await folder.check(...ARGS);
    const markdown = (await folder.run([...ARGS, '--format', 'markdown'])).stdout.split('\n');
    const { cells } = JSON.parse((await folder.run(['matrix', ...ARGS, '--no-fixes', '--format', 'json'])).stdout);

    const faults = sources.flatMap(({ name, isOptional, isRefused }) => {
      const isOwn = isAbout(name);
      if (isRefused) return errorsIn(report).some(isOwn) ? [] : `${name} is not refused`;
      const isReported = report.findings.some(
        (one) => isOwn(one.source) && one.object?.name === 'suspect' && one.level !== 'notice',
      );
      const isNamed = report.sources.some((one) => isOwn(one.name) && one.gaps?.length > 0);
      const rows = markdown.filter((line) => line.startsWith('| **') && isOwn(line.replace(/[*\\]/g, '')));
      const statuses = cells.filter(({ source }) => isOwn(source)).map(({ status }) => status);
      return [
        !isReported && !isNamed && 'passes in silence',
        rows.length === 0 && 'has no row',
        rows.some((row) => row.includes('✅')) && 'has a tick',
        !isOptional && statuses.some((status) => status.startsWith('works')) && 'works, says the matrix',
      ].flatMap((fault) => (fault ? `${name} ${fault}` : []));
    });
    expect(faults).toEqual([]);
  });
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
});

test('a change that hides a fault in what was checked fails, and removes no workload', async () => {
  const property = fc.asyncProperty(repositories, async (all) => {
    const sources = all.filter(({ shown }) => shown);
    const folder = project({ ...CLUSTER, ...filesOf(sources, 'shown') }).commitAll();
    const report = await folder.write(filesOf(sources, 'files')).check(...ARGS, '--base', 'HEAD');

    const [failing, { changes }] = [errorsIn(report), report];
    expect(sources.map(({ name }) => name).filter((name) => !failing.some(isAbout(name)))).toEqual([]);
    const isInstalled = ({ source }) => sources.some(({ name, isOptional }) => !isOptional && isAbout(name)(source));
    expect(changes.filter((change) => isInstalled(change) && change.after === undefined)).toEqual([]);
  });
  await fc.assert(property, { seed, numRuns: Math.ceil(numRuns / 2), endOnFailure: true });
});
