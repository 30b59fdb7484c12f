import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { parse } from 'yaml';
import { chartYaml, project, X86_IMAGE } from '../../support/project.js';
import { ARM, chartProject, findingsIn, knobsUnder, MIXED, pod, TAINTED, TOLERATION } from './charts.js';

const VALUES = 'chart/values.yaml';
const BEFORE = '# Mine.\r\nname:   "a"  # kept\r\ntolerations: [] # none\r\n';
const AFTER = BEFORE.replace(
  '[] # none',
  '# none\r\n  - key: dedicated\r\n    operator: Equal\r\n    value: infra\r\n    effect: NoSchedule',
);
const fix = (folder, ...args) => folder.run(['fix', '-p', 'cluster.yaml', '--offline', ...args]);

test('it changes only the bytes of the fix, keeps the mode, and changes nothing the second time', async () => {
  const folder = chartProject(TAINTED, pod('a'), `\uFEFF${BEFORE}`);
  chmodSync(folder.path(VALUES), 0o640);
  expect(await fix(folder, 'chart')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Changed chart\/values.yaml:\n {2}Add /),
  });
  expect(folder.read(VALUES)).toBe(`\uFEFF${AFTER}`);
  const written = statSync(folder.path(VALUES));
  expect(written.mode & 0o777).toBe(0o640);

  expect(await fix(folder, 'chart')).toMatchObject({ status: 0, stdout: 'Nothing to change.\n' });
  expect(statSync(folder.path(VALUES)).mtimeMs).toBe(written.mtimeMs);
});

test('--dry-run writes nothing, and prints a diff that git applies', async () => {
  const folder = chartProject(TAINTED, pod('a'), BEFORE);
  const { stdout, stderr } = await fix(folder, 'chart', '--dry-run');
  expect([folder.read(VALUES), stderr]).toEqual([BEFORE, expect.stringContaining('Would change')]);
  folder.write({ 'fix.diff': stdout }).git('apply', 'fix.diff');
  expect(folder.read(VALUES)).toBe(AFTER);
});

test.each([
  [VALUES, []],
  ['mine.yaml', ['-f', 'mine.yaml']],
])('a fix that another one opens the way to is written to %s in the same run', async (file, args) => {
  const pools = MIXED.pools.map((pool) => ({ ...pool, taints: TAINTED.pools[0].taints }));
  const folder = chartProject({ pools }, pod('a'), {}, { [file]: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } } });
  await fix(folder, 'chart', '--unsafe', ...args);
  expect(parse(folder.read(file))).toEqual({ nodeSelector: {}, tolerations: [TOLERATION] });
});

test('a chart without values.yaml gets one, and what is left is said', async () => {
  const templates =
    pod('a', knobsUnder('((.Values.parts).a)')) + pod('b') + pod('c', '  tolerations: {{ list | toJson }}\n');
  const folder = chartProject(TAINTED, templates, undefined);
  const { status, stdout } = await fix(folder, 'chart', '--no-explore');
  expect(parse(folder.read(VALUES))).toEqual({
    parts: { a: { tolerations: [TOLERATION] } },
    tolerations: [TOLERATION],
  });
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/2 findings left.*\n {2}error\[untolerated-taint\]: Pod c /),
  ]);
});

test('a UTF-16 manifest of several documents is fixed in place, but for the ignored one', async () => {
  const pinned = '  nodeSelector: # old\n    kubernetes.io/arch: amd64\n';
  const bytesOf = (lines) =>
    Buffer.from(`\uFEFF# Apps.\n${pod('a', lines)}${pod('b', pinned)}${pod('c', lines)}`, 'utf16le');
  const config = { ignore: [{ workload: 'b', reason: 'for another cluster' }] };
  const folder = project({ 'cluster.yaml': ARM, 'app.yaml': bytesOf(pinned), '.arch-lint.yaml': config });
  expect(await fix(folder, 'app.yaml')).toMatchObject({ status: 0 });
  expect(readFileSync(folder.path('app.yaml'))).toEqual(bytesOf([]));
});

test('a values file that two charts share is not changed to the harm of one', async () => {
  const mine = 'nodeSelector:\n  kubernetes.io/arch: amd64\n';
  const other = {
    'other/Chart.yaml': chartYaml('other'),
    'other/templates/a.yaml': pod('b', undefined, { image: X86_IMAGE }),
  };
  const folder = chartProject(MIXED, pod('a'), {}, { 'mine.yaml': mine, ...other });
  expect(await findingsIn(folder, { values: ['mine.yaml'] })).toMatchObject([{ fix: {} }]);
  await fix(folder, 'chart', 'other', '-f', 'mine.yaml');
  expect(folder.read('mine.yaml')).toBe(mine);
});

test('a link within the repository stays a link', async () => {
  const folder = chartProject(TAINTED, pod('a'), {}, { 'real.yaml': BEFORE });
  symlinkSync('real.yaml', folder.path('mine.yaml'));
  await fix(folder, 'chart', '-f', 'mine.yaml');
  expect([lstatSync(folder.path('mine.yaml')).isSymbolicLink(), folder.read('real.yaml')]).toEqual([true, AFTER]);
});

test('nothing is written through a link out of the repository', async () => {
  const elsewhere = project({ 'real.yaml': BEFORE });
  const folder = chartProject(TAINTED, pod('a'), {});
  symlinkSync(elsewhere.path('real.yaml'), folder.path('mine.yaml'));
  expect(await fix(folder, 'chart', '-f', 'mine.yaml')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/mine.yaml.*link/),
  });
  expect(elsewhere.read('real.yaml')).toBe(BEFORE);
});

test('a chart with a scenario that does not render is left alone', async () => {
  const templates = `${pod('a')}{{ if .Values.broken }}{{ fail "no" }}{{ end }}`;
  const folder = chartProject(TAINTED, templates, undefined, { 'chart/ci/a-values.yaml': { broken: true } });
  expect(await fix(folder, 'chart')).toMatchObject({ status: 2 });
  expect(existsSync(folder.path(VALUES))).toBe(false);
});

test('--base is refused', async () => {
  expect(await fix(project(), '--base', 'main')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Leave out --base'),
  });
});

test('git applies a binary patch in the subfolder where it was made', async () => {
  const files = { 'sub/mine.yaml': 'tolerations: []\npassword: hunter22\n' };
  const folder = chartProject(TAINTED, pod('a'), {}, files).commitAll();
  const args = ['fix', '../chart', '-f', 'mine.yaml', '-p', '../cluster.yaml', '--offline', '--dry-run'];
  const { stdout } = await folder.run(args, { cwd: folder.path('sub') });
  expect(stdout).toContain('GIT binary patch');
  folder.write({ 'fix.diff': stdout }).git('-C', 'sub', 'apply', '../fix.diff');
  expect(folder.read('sub/mine.yaml')).toContain('dedicated');
});
