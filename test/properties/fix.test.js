// `fix` makes nothing worse. What it has written is judged by a whole check and by Helm itself, never by its own gate.
import { execFileSync } from 'node:child_process';
import { applyPatch, reversePatch, structuredPatch } from 'diff';
import fc from 'fast-check';
import { parseAllDocuments } from 'yaml';
import { check } from '../../build/index.js';
import { project } from '../support/project.js';
import { LAYOUTS, repositories } from './fix-repositories.js';

const seed = Number(process.env.PROPERTY_SEED ?? 1);
const runs = Number(process.env.PROPERTY_RUNS ?? 2);

/** The errors, warnings and failures of all the repository's sources, each on its own profiles. */
async function problemsIn({ dir }) {
  const { findings, failures } = await check({ cwd: dir, offline: true, cache: false, fixes: false });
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

async function expectEachEditToBeNeeded(before, after, changed, left) {
  for (const file of changed) {
    const patch = reversePatch(structuredPatch(file, file, before.read(file), after[file], '', '', { context: 0 }));
    for (const hunk of patch.hunks) {
      const undone = project({ ...after, [file]: applyPatch(after[file], { ...patch, hunks: [hunk] }) });
      expect([hunk.lines, (await problemsIn(undone)).length > left.length]).toEqual([hunk.lines, true]);
    }
  }
}

const seen = { fixed: 0, refused: 0, inTemplates: 0 };

async function holdsFor({ paths, files }) {
  const [before, folder] = [project(files), project(files)];
  const fix = () => folder.run(['fix', ...paths, '--offline']);
  const { stdout, stderr } = await fix();
  expect(stderr).toBe('');
  if (stdout.includes('reads the same file')) seen.refused++;
  const after = Object.fromEntries(
    Object.keys(files).flatMap((file) => (files[file] ? [[file, folder.read(file)]] : [])),
  );
  const changed = Object.keys(after).filter((file) => after[file] !== before.read(file));
  if (changed.length === 0) return;
  seen.fixed++;

  const [earlier, left] = [await problemsIn(before), await problemsIn(folder)];
  expect(left.filter((problem) => !earlier.includes(problem))).toEqual([]);
  if (changed.some((file) => file.includes('/templates/'))) {
    seen.inTemplates++;
    expectOldValuesToWork(before, after);
  } else await expectEachEditToBeNeeded(before, after, changed, left);
  expect((await fix()).stdout).toMatch(/^Nothing to change/);
}

test.each(Object.keys(LAYOUTS).map((layout, index) => [layout, index]))(
  'fix makes nothing worse in %s',
  (layout, index) =>
    fc.assert(fc.asyncProperty(repositories(layout), holdsFor), {
      seed: seed + index,
      numRuns: runs,
      endOnFailure: true,
      unbiased: true,
    }),
  runs * 60_000,
);

test('the repositories call for fixes of values and of templates, and for refusals', () => {
  expect(Object.keys(seen).filter((kind) => seen[kind] === 0)).toEqual([]);
});
