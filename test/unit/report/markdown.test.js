import { marked } from 'marked';
import { formatMarkdown } from '../../../src/report/markdown.ts';
import { finding, fix, object, outcome, placement, print, times } from '../../support/outcomes.js';

test('the answer comes first, then what changed, then the details, folded', async () => {
  const text = await print('markdown', {
    profiles: ['amd64', 'arm64'],
    findings: [finding({ fix: fix({ line: 3, text: '' }) })],
    placements: [placement({ profile: 'amd64' }), placement({ verdict: 'may-fail' }), placement({ name: 'api' })],
    changes: [{ profile: 'arm64', source: 'chart', object: object(), before: 'fits', after: 'may-fail' }],
  });
  const [heading, table, , changes, , details] = text.split('\n\n');
  expect(heading).toBe('## ❌ arch-lint: 1 error');
  expect(table).toContain('| **chart** | ✅ fits | ❌ 1 may-fail |');
  expect(changes).toBe('- ❌ Deployment web: fits → may-fail on arm64');
  expect(details).toContain('<details><summary>❌ <b>arch-mismatch</b>: Deployment web stays Pending · 🔧');
  expect(text).toContain('```diff\n  nodeSelector:\n-   kubernetes.io/arch: amd64\n```');
});

test.each([
  ['has no workloads', {}, '✅ no workloads'],
  ['fits, but has a finding', { placements: [placement()], findings: [finding()] }, '❌ 1 error'],
  ['has only an old fault', { placements: [placement({ verdict: 'unschedulable' })] }, '⚠️ 1 unschedulable'],
  ['was not checked', { sources: [{ name: 'chart', checked: false }] }, '🚫 not checked'],
])('the table shows a source that %s', async (_, parts, cell) => {
  expect(await print('markdown', parts)).toContain(`| **chart** | ${cell} |`);
});

describe('with many sources', () => {
  const sources = times(40, (index) => ({ name: `s${index}`, checked: index >= 15 }));

  test('the top counts them and names those with errors, and the whole table is folded', async () => {
    const text = await print('markdown', { sources, findings: [finding({ source: 's39' })] });
    expect(text.split('\n\n')[1].split('\n').slice(2)).toEqual([
      '| All 40 sources | 🚫 15 not checked<br>❌ 1 with errors<br>✅ 24 passed |',
      '| **s39** | ❌ 1 error |',
    ]);
    expect(text.split('Results by source')[1].match(/\*\*s\d+\*\*/g)).toHaveLength(40);
  });

  test('a clean run has one row on top', async () => {
    const text = await print('markdown', { sources: sources.slice(15) });
    expect(text.split('\n\n')[1].split('\n').slice(2)).toEqual(['| All 25 sources | ✅ 25 passed |']);
  });
});

test('the headline of a finding that exploring found names its values', async () => {
  const explored = finding({ scenarios: ['backup.enabled=true'], values: { backup: { enabled: true } } });
  expect(await print('markdown', { findings: [explored] })).toContain(
    'Pending · <i>with backup.enabled=true</i></summary>',
  );
});

test('a run with a failure does not look green', async () => {
  const text = await print('markdown', { failures: [{ source: 'db', message: 'Helm failed' }] });
  expect(text).toMatch(/^## 🚫 arch-lint: not everything was checked/);
  expect(text).toContain('db: Helm failed');
});

test('every finding of a folded entry is listed', async () => {
  const text = await print('markdown', { findings: times(30, (i) => finding({ name: `w${i}`, cause: 'pin' })) });
  expect(text.match(/Deployment w\d+ stays Pending/g)).toHaveLength(30);
});

describe.each([65_535, 1_048_576])('within %d bytes', (maxBytes) => {
  const long = '日本|'.repeat(100);
  // So many that each section alone is too large.
  const count = Math.ceil(maxBytes / 350);

  test('a huge run keeps its answer, worst finding and last line, and says what is left out', () => {
    const sources = times(count, (index) => ({ name: `${long}${index}`, checked: true }));
    const run = outcome({
      sources: [...sources, { name: 'chart', checked: true }],
      findings: [
        ...times(count, (i) => finding({ name: `${long}${i}`, level: 'warning' })),
        finding({ name: 'worst' }),
      ],
      placements: times(count, (index) => placement({ name: `${long}${index}` })),
      changes: times(count, (index) => ({ ...placement({ name: `${long}${index}` }), after: 'fits' })),
      failures: times(count, () => ({ source: 'db', message: long })),
      notes: times(count, (index) => ({ message: `${long}${index}` })),
      ignored: times(count, () => finding({ reason: long })),
    });
    const text = formatMarkdown(run, { maxBytes });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
    expect(text).toContain('| **chart** | ❌ 1 error |');
    expect(text).toContain('Deployment worst stays Pending');
    expect(text.match(/more left out/g)).toHaveLength(7);
    expect(marked.lexer(text).at(-1).text).toMatch(new RegExp(`^Checked ${count} workloads`));
  });

  test('one entry that is too large alone is still named', () => {
    const findings = times(3000, (index) => finding({ name: `w${index}${long}`, cause: 'pin' }));
    const text = formatMarkdown(outcome({ findings }), { maxBytes });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
    expect(text).toContain('(+2999 alike)');
  });
});

test('the capacity table marks what is tight or over, and gives the change since the base', async () => {
  const sum = { profile: 'arm64', cluster: 'prod', pools: ['a|b'], allocatable: 10 };
  const capacity = [
    { ...sum, resource: 'cpu', requested: 12, before: 4 },
    { ...sum, resource: 'pods', requested: 9, lowerBound: true },
  ];
  expect(await print('markdown', { capacity })).toContain(
    [
      '### Capacity of prod on arm64\n',
      '| Pools | Resource | Requested | Allocatable | Used | Since the base |',
      '| --- | --- | --: | --: | --- | --- |',
      '| a&#124;b | cpu | 12 | 10 | `██████████` 120% ❌ | **+8** (was 40%) |',
      '|  | pods | ≥ 9 | 10 | `█████████░` 90% ⚠️ |  |',
    ].join('\n'),
  );
  expect(await print('markdown', { capacity: capacity.slice(1) })).toContain('| Allocatable | Used |\n');
});

test.each([
  [['1.0.0 (HEAD)'], 'the upgrade from 1.0.0 (HEAD):'],
  [['HEAD', '1.0.0 (HEAD)', '2.0.0 (HEAD)'], '3 upgrades from HEAD:'],
  [['0.9.0', '1.0.0 (main)'], '2 upgrades from 0.9.0, main:'],
])('the last line names upgrades from %j', async (versions, words) => {
  const sources = versions.map((from) => ({ name: from, checked: true, upgrade: { from, compared: true } }));
  expect(await print('markdown', { sources })).toContain(words);
});
