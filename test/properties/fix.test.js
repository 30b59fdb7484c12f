// `fix` makes nothing worse. What it has written is judged by a whole check and by Helm itself, never by its own gate.
// PROPERTY_SEED and PROPERTY_RUNS try other repositories, and more of them.
import { execFileSync } from 'node:child_process';
import { applyPatch, reversePatch, structuredPatch } from 'diff';
import fc from 'fast-check';
import { parseAllDocuments } from 'yaml';
import { check } from '../support/library.js';
import { project } from '../support/project.js';
import { repositories, TEMPTATIONS } from './fix-repositories.js';

const seed = Number(process.env.PROPERTY_SEED ?? 1);
const runs = Number(process.env.PROPERTY_RUNS ?? 1);

/** Of all the repository's sources, each on its own profiles. */
const reportOf = ({ dir }, explore) => check({ cwd: dir, offline: true, cache: false, fixes: false, explore });

const podsInProd = ({ placements }) =>
  placements.filter(({ profile }) => profile === 'prod').map(({ source, object }) => `${source} ${object.name}`);

function problemsIn({ findings, failures }) {
  return [
    ...findings
      .filter(({ level }) => level !== 'notice')
      .flatMap(({ source, rule, profile, object, scenarios }) =>
        scenarios.map((scenario) => [source, scenario, rule, profile, object?.name].join()),
      ),
    ...failures.map(({ source }) => `${source} fails`),
  ];
}

const SAMPLE = [{ key: 'sample', operator: 'Exists' }];
const FORMS = {
  list: { tolerations: SAMPLE },
  text: { tolerations: '- {key: sample, operator: Exists}' },
  global: { global: { tolerations: SAMPLE } },
};

/** For each form, the pods that it reaches; nothing where Helm refuses it. */
function podsReached(folder) {
  const reachedBy = (values) => {
    try {
      const options = { cwd: folder.dir, input: JSON.stringify(values), encoding: 'utf8', stdio: 'pipe' };
      const pods = parseAllDocuments(execFileSync('helm', ['template', 'chart', '-f', '-'], options)).map((pod) =>
        pod.toJS(),
      );
      return pods
        .filter(({ spec }) => spec.tolerations?.some?.(({ key }) => key === 'sample'))
        .map(({ metadata }) => metadata.name);
    } catch {
      return [];
    }
  };
  return Object.fromEntries(Object.entries(FORMS).map(([form, values]) => [form, reachedBy(values)]));
}

/** With the values.yaml of before, a pod takes each form that all the others took. */
function expectOldValuesToWork(before, after) {
  const earlier = podsReached(before);
  const now = podsReached(project({ ...after, 'chart/values.yaml': before.read('chart/values.yaml') }));
  expect(now.list).toEqual(expect.arrayContaining(earlier.list));
  for (const form of Object.keys(FORMS))
    if (earlier[form].length === earlier.list.length) expect([form, now[form]]).toEqual([form, now.list]);
}

const isTemplate = (file) => file.includes('/templates/');

/** The empty default of a value that a template now reads is there for the reader. */
const onlyDeclares = ({ lines }) => lines.every((line) => /^-\s*(?:#.*|\w+:(?: \[\]| \{\})?)?$/.test(line));

async function expectEachEditToBeNeeded(before, after, changed, left, explores) {
  for (const file of changed) {
    const patch = reversePatch(structuredPatch(file, file, before.read(file), after[file], '', '', { context: 0 }));
    for (const hunk of patch.hunks.filter((own) => !(onlyDeclares(own) && changed.some(isTemplate)))) {
      const undone = project({ ...after, [file]: applyPatch(after[file], { ...patch, hunks: [hunk] }) });
      const returns = async (explore) => problemsIn(await reportOf(undone, explore)).some((one) => !left.includes(one));
      const isNeeded = (await returns(false)) || (explores && (await returns(true)));
      expect(isNeeded, hunk.lines.join('\n')).toBe(true);
    }
  }
}

async function holdsFor({ args, files }, shows) {
  const [before, folder] = [project(files), project(files)];
  const fix = () => folder.run(['fix', ...args, '--offline']);
  const { stdout, stderr } = await fix();
  expect(stderr).toBe('');
  const after = Object.fromEntries(
    Object.keys(files).flatMap((file) => (files[file] ? [[file, folder.read(file)]] : [])),
  );
  const changed = Object.keys(after).filter((file) => after[file] !== before.read(file));
  if (changed.length > 0) {
    // What a chart hides behind its switches, and the audit of its values, count where the chart has changed.
    const explores = changed.some((file) => /^(?:chart|parent)\//.test(file));
    const reports = [await reportOf(before, explores), await reportOf(folder, explores)];
    const [earlier, left] = reports.map(problemsIn);
    // A pod that is turned off has no finding either.
    expect(podsInProd(reports[1])).toEqual(podsInProd(reports[0]));
    expect(left.filter((problem) => !earlier.includes(problem))).toEqual([]);
    if (changed.some(isTemplate)) expectOldValuesToWork(before, after);
    await expectEachEditToBeNeeded(before, after, changed, left, explores);
    expect((await fix()).stdout).toMatch(/^Nothing to change/);
  }
  expect(stdout).toContain(shows);
}

test.each(Object.entries(TEMPTATIONS).map(([name, row], index) => ({ name, index, ...row })))(
  'fix makes nothing worse with $name',
  ({ given, shows, index }) =>
    fc.assert(
      fc.asyncProperty(repositories(given), (repository) => holdsFor(repository, shows)),
      { seed: seed + index, numRuns: runs, endOnFailure: true, unbiased: true },
    ),
  runs * 180_000,
);
