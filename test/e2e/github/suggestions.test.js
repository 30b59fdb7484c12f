import { parseHunks } from '../../../src/hosts/github/head-lines.ts';
import { suggestionsFor } from '../../../src/hosts/github/suggestions.ts';
import { chartYaml, toYaml, workload } from '../../support/project.js';
import { stopServers } from './support/github.js';
import { pinned, pullRequest } from './support/runner.js';

afterAll(stopServers);

const suggestedLines = ({ body }) => /^(`{3,})suggestion\n(.*)^\1$/ms.exec(body)[2].split('\n').slice(0, -1);

describe('on a pull request', () => {
  const FIXES = { fixes: true, paths: 'chart' };
  const template = toYaml(workload({ pod: { nodeSelector: 'VALUE' } })).replace(
    'VALUE',
    '{{ toJson .Values.nodeSelector }}',
  );
  const chart = { 'chart/Chart.yaml': chartYaml(), 'chart/templates/app.yaml': template };
  const values = (selector, top = '') => ({
    'chart/values.yaml': `${top}a: 1\nb: 2\nc: 3\nd: 4\nnodeSelector:\n  kubernetes.io/os: linux\n${selector}e: 5\n`,
  });
  const PIN = '  kubernetes.io/arch: amd64\n';

  test("a fix is suggested once, on the head's lines, and accepting it clears the finding", async () => {
    const padding = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`a/${index}.txt`, 'a']));
    const { origin, github, push, run } = await pullRequest({
      base: { ...chart, ...values('') },
      head: { ...padding, ...values(PIN) },
      later: values('', '# one\n# two\n'),
    });
    await run(FIXES);
    push({ 'notes.txt': 'a' });
    await run(FIXES);
    expect(github.reviews).toHaveLength(1);

    const [comment] = github.reviews[0].comments;
    const { path, line, start_line: start = line } = comment;
    const lines = origin.git('show', `topic:${path}`).split('\n');
    push({ [path]: `${lines.toSpliced(start - 1, line - start + 1, ...suggestedLines(comment)).join('\n')}\n` });
    expect(await run(FIXES)).toMatchObject({ status: 0, warnings: [] });
  });

  test('a review holds 30 suggestions, and the next run posts the others', async () => {
    const head = { 'app.yaml': Array.from({ length: 32 }, (_, index) => pinned(`app-${index}`)) };
    const { github, run } = await pullRequest({ base: {}, head });
    await run({ fixes: true });
    await run({ fixes: true });
    expect(github.reviews.map(({ comments }) => comments.length)).toEqual([30, 2]);
    expect(github.reviews[0].body).toContain('2 more');
  });

  test('a fix outside the diff is left to the summary', async () => {
    const { github, run } = await pullRequest({ base: { ...chart, ...values(PIN) }, head: values(PIN, '# one\n') });
    expect(await run(FIXES)).toMatchObject({ warnings: [], summary: expect.stringContaining('Verified fix') });
    expect(github.reviews).toEqual([]);
  });
});

describe('an edit', () => {
  const lines = ['a', 'b', 'c', 'd', 'e', 'f'];
  const hunks = parseHunks('@@ -2,2 +2,3 @@\n b\n-x\n+c\n+d\n@@ -5 +6 @@\n-y\n\\ No newline at end of file\n+f');

  function suggest(edits, inCheckout = lines) {
    const diff = {
      cwd: process.env.TEST_SCRATCH,
      linesOf: () => inCheckout,
      toHead: (same) => same,
      hunksOf: () => hunks,
    };
    const fix = {
      description: '@team',
      edits: edits.map(([line, endLine, text]) => ({ file: 'v', line, endLine, text })),
    };
    return suggestionsFor(fix, 0, diff).map((one) => [one.start_line, one.line, suggestedLines(one)]);
  }

  test.each([
    ['of one line has no start', [[3, 3, 'C']], [[undefined, 3, ['C']]]],
    ['of two lines spans them', [[2, 3, 'B\nC']], [[2, 3, ['B', 'C']]]],
    ['is narrowed to what it changes', [[1, 5, 'a\nb\nC\nd\ne']], [[undefined, 3, ['C']]]],
    ['that deletes suggests no line', [[6, 6, '']], [[undefined, 6, []]]],
    ['that inserts takes in the line above', [[4, 4, 'd\nnew']], [[undefined, 4, ['d', 'new']]]],
    ['that inserts at the top of a hunk takes in the line below', [[2, 2, 'new\nb']], [[undefined, 2, ['new', 'b']]]],
    ['that inserts between two values repeats neither', [[3, 2, 'new']], []],
    ['that holds a fence stays inside its own', [[3, 3, '```\n@team']], [[undefined, 3, ['```', '@team']]]],
    ['across two hunks is not suggested', [[4, 6, 'D']], []],
    ['that holds a control character is not suggested', [[3, 3, 'a\u202eb']], []],
    ['that is too large for a comment is not suggested', [[3, 3, 'x'.repeat(70_000)]], []],
    [
      'is not suggested without the rest of its fix',
      [
        [3, 3, 'C'],
        [5, 5, 'E'],
      ],
      [],
    ],
  ])('%s', (_, edits, expected) => expect(suggest(edits)).toEqual(expected));

  test('of a line that the head does not have is not suggested', () => {
    expect(suggest([[3, 3, 'C']], lines.with(2, 'changed by an earlier step'))).toEqual([]);
  });
});
