import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { parse } from 'yaml';
import { builtInRules } from '../../../src/config/policies/rules.ts';
import { headlines, PINNED, podChart } from '../../support/charts.js';
import { CLI, project, toYaml, workload } from '../../support/project.js';
import { PROJECT } from '../../support/tools.js';

const library = await import('../../../build/index.js');
const ARM = ['--arch', 'arm64', '--offline'];
const pinned = () => project({ 'app.yaml': workload({ pod: PINNED }) });

test("the library exports check and matrix alone, and its report is the command's", async () => {
  const folder = project(podChart('chart', PINNED));
  expect(Object.keys(library.default)).toEqual(['check', 'matrix']);
  expect(await library.check({ cwd: folder.dir, arches: ['arm64'], offline: true })).toEqual(
    await folder.check('--arch', 'arm64'),
  );
});

test("the README's example shows its three mistakes", async () => {
  const report = await library.check({ cwd: PROJECT, config: 'examples/.arch-lint.yaml', offline: true });
  expect(
    headlines(report)
      .filter((line) => line.includes(' error '))
      .sort(),
  ).toEqual([
    'arch-mismatch error shop-log-agent',
    'image-platform-mismatch error shop-migrate',
    'untolerated-taint error shop-worker',
  ]);
});

test('standard input is checked, and its findings have no location', async () => {
  const { status, stdout } = await project().run(['-', ...ARM, '--format', 'json'], {
    input: toYaml(workload({ pod: PINNED })),
  });
  const [finding] = JSON.parse(stdout).findings;
  expect([status, finding.rule, finding.location]).toEqual([1, 'arch-mismatch', undefined]);
});

test('with no profile, multi-arch is used, with a hint to choose', async () => {
  expect(await pinned().check('app.yaml')).toMatchObject({
    profiles: ['multi-arch'],
    notes: [{ message: expect.stringContaining('--profile') }],
  });
});

test('--output writes the report there, and --fail-on never passes', async () => {
  const folder = pinned();
  expect(await folder.run(['check', 'app.yaml', ...ARM, '--fail-on', 'never', '-o', 'out/report.txt'])).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(folder.read('out/report.txt')).toContain('error[arch-mismatch]');
});

test.each([
  [['--profle', 'x'], /Did you mean --profile/],
  [['--format', 'xml'], /Allowed choices/],
  [['-p', 'rasberry-pi'], /Did you mean "raspberry-pi"/],
  [['--config', 'absent.yaml'], /absent\.yaml: There is no such file/],
  [['--limit', 'render-second=1'], /Did you mean "render-seconds"/],
  [['-o', 'app.yaml/report'], /Cannot write here/],
])('%j is exit 2, with a remedy and no stack', async (args, remedy) => {
  const { status, stderr } = await pinned().run(['app.yaml', '--offline', ...args]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(remedy)]);
  expect(stderr).not.toContain('\n    at ');
});

test.each([
  [{ FORCE_COLOR: '1', NO_COLOR: '' }, true],
  [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
  [{ FORCE_COLOR: '', NO_COLOR: '' }, false],
])('with %j, colour is %s', async (env, colored) => {
  expect((await pinned().run(['app.yaml', ...ARM], { env })).stdout.includes('\x1b[')).toBe(colored);
});

test('a closed pipe changes neither the status nor standard error', async () => {
  const child = spawn(process.execPath, [CLI, 'app.yaml', ...ARM], { cwd: pinned().dir });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect([status, stderr]).toEqual([1, []]);
});

test('progress is told for each source', async () => {
  const folder = project({ ...podChart('a'), ...podChart('b') });
  const told = [];
  await library.check({
    cwd: folder.dir,
    offline: true,
    onProgress: ({ done, total }) => told.push(`${done}/${total}`),
  });
  expect(told).toEqual(['1/2', '2/2']);
});

test('changed sources come first, since registries ration lookups', async () => {
  const folder = project({ ...podChart('a'), ...podChart('b'), ...podChart('c') });
  folder.commitAll();
  folder.write({ 'c/values.yaml': { edited: true } });
  const finished = [];
  // Not offline, but the lock answers for the only image.
  await library.check({ cwd: folder.dir, onProgress: ({ source }) => finished.push(source) });
  expect(finished[0]).toBe('c');
});

describe('explain', () => {
  test("shows a rule's page, and suggests the nearest id", async () => {
    const { description, advice } = builtInRules().find(({ id }) => id === 'untolerated-taint');
    const { stdout } = await project().run(['explain', 'untolerated-taint']);
    expect(stdout).toContain(description);
    expect(stdout).toContain(advice);
    expect(await project().run(['explain', 'untolerated-taints'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean'),
    });
  });
});

describe('init', () => {
  const files = {
    ...podChart('charts/web'),
    ...podChart('charts/on: off'),
    'charts/on: off/templates/a.yaml': '{{ required "set the licence" .Values.licence }}\n',
  };

  test('names a fault that no values mend, and writes no stub for it', async () => {
    const dependencies = [{ name: 'db', version: '1.0.0', repository: 'file://../gone' }];
    const folder = project({ 'web/Chart.yaml': { apiVersion: 'v2', name: 'web', version: '1.0.0', dependencies } });
    const { stdout } = await folder.run(['init', '--offline']);
    expect(stdout).toMatch(/web cannot be checked yet: .*gone/);
    expect(stdout).not.toContain('needs values');
    expect(parse(folder.read('.arch-lint.yaml')).sources).toEqual(['.']);
  });

  test('writes a config that loads, with a stub for the chart that needs values, and a workflow', async () => {
    const folder = project(files);
    expect((await folder.run(['init', '-p', 'raspberry-pi', '--offline'])).status).toBe(0);
    expect(parse(folder.read('.arch-lint.yaml'))).toMatchObject({
      profiles: ['raspberry-pi'],
      sources: [{ path: 'charts/on: off', scenarios: [{ values: [], set: [] }] }, '.'],
    });
    expect(parse(folder.read('.github/workflows/arch-lint.yml')).jobs['arch-lint'].steps[1].uses).toBe(
      'org/arch-lint@v1',
    );
    expect((await folder.check()).sources).toMatchObject([
      { name: 'charts/on: off', checked: false },
      { name: 'charts/web', checked: true },
    ]);
  });

  test('blames a malformed lock, not the charts', async () => {
    const folder = project({ ...files, 'arch-lint.lock.yaml': 'version: 1\nimage: {}\n' });
    const { status, stderr } = await folder.run(['init', '--offline']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('arch-lint.lock.yaml:2')]);
  });

  test('leaves existing files alone', async () => {
    const folder = project({ ...files, '.arch-lint.yaml': '# mine\n' });
    expect((await folder.run(['init', '--offline'])).stdout).toMatch(/Kept .arch-lint.yaml.*Next, run/s);
    expect(folder.read('.arch-lint.yaml')).toBe('# mine\n');
  });
});
