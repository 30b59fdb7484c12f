// An edit or a patch that leaves private lines out must still make the same change.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { shownEdits } from '../../../src/report/gate/edits.ts';
import { patchOf } from '../../../src/report/gate/patch.ts';
import { filesAfter } from '../../e2e/fix/charts.js';
import { gateIn } from '../../support/outcomes.js';
import { project } from '../../support/project.js';

const seed = Number(process.env.PROPERTY_SEED ?? 1);

/** A line as it was, and as it becomes. Null is no line. */
const LINES = [
  ['pin: 1234', 'pin: 1234'],
  ['password: hunter2', 'password: hunter2'],
  ['# was hunter2', '# was hunter2'],
  ['web:', 'web:'],
  [null, 'tolerations: [{key: é}]'],
  ['nodeSelector: {a: b}', null],
  ['affinity: {}', 'affinity: {a: b}'],
  ['db: {password: hunter2, tolerations: []}', 'db: {password: hunter2, tolerations: [a]}'],
];

const changes = fc
  .record({
    pairs: fc.shuffledSubarray(LINES, { minLength: 2 }),
    lineBreak: fc.constantFrom('\n', '\r\n'),
    isEnded: fc.boolean(),
  })
  .map(({ pairs, lineBreak, isEnded }) => {
    const sides = [0, 1].map((side) => pairs.flatMap((pair) => pair[side] ?? []));
    const [before, after] = sides.map((lines) => lines.join(lineBreak) + (isEnded ? lineBreak : ''));
    return { before, after, edit: { line: 1, endLine: sides[0].length, text: sides[1].join('\n') } };
  })
  .filter(({ before, after }) => before !== after);

const all = fc.sample(changes, { seed, numRuns: 300 }).map((change, index) => ({ ...change, file: `${index}.yaml` }));
const setUp = () => project(Object.fromEntries(all.map(({ file, before }) => [file, before])));

test('plain `git apply` takes the patch, which shows no other value', () => {
  const folder = setUp();
  const gate = gateIn(folder.dir);
  const patch = all.map(({ file, before, after }) => patchOf(file, before, after, gate)).join('');
  expect(patch.match(/.*(?:hunter2|pin: 1234)/g)).toBeNull();
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: folder.dir, input: patch });
  expect(all.filter(({ file, after }) => folder.read(file) !== after)).toEqual([]);
});

test('edits make the same change and repeat no other value, or else are withheld', () => {
  const folder = setUp();
  const gate = gateIn(folder.dir);
  for (const { file, after, edit } of all.filter(({ before, after }) => !(before + after).includes('\r'))) {
    const edits = shownEdits([{ file, ...edit }], gate);
    expect(edits === undefined).toBe(after.includes('db:'));
    expect(JSON.stringify(edits ?? [])).not.toMatch(/hunter2|1234/);
    if (edits) expect(filesAfter(folder, { edits })[file]).toBe(after);
  }
});
