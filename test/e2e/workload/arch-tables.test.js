import { check } from '../../support/library.js';
import { chartYaml, project, workload } from '../../support/project.js';

const SUM = 'c0ffee'.repeat(8);
const OPTIONS = { arches: ['amd64', 'arm/v7'], offline: true, fixes: false, cache: false };

/** The text of each finding's line, after its file. */
async function gaps(files, options) {
  const folder = project(files);
  const { findings, failures } = await check({ ...OPTIONS, cwd: folder.dir, ...options });
  expect(failures).toEqual([]);
  return findings
    .filter(({ rule }) => rule === 'arch-table-gap')
    .map(({ location }) => `${location.file} ${folder.lineAt(location).trim()}`);
}

const gapsIn = (table) => gaps({ 't.yml': table }, { archTables: ['t.yml'] });

test.each([
  ['a missing arch', { sums: { amd64: SUM, arm64: SUM } }, 'sums:'],
  ['a table of one arch', { sums: { amd64: SUM } }, 'sums:'],
  ["uname's names", { urls: { x86_64: 'a', aarch64: 'b' } }, 'urls:'],
  ['keys with a system', { sums: { 'linux-amd64': SUM, 'darwin-arm': SUM } }, 'sums:'],
  ['a nested table', { tool: { 'v1.2': { amd64: SUM, arm64: SUM } } }, 'v1.2:'],
  ['a zero', { sums: { amd64: SUM, arm: 0 } }, 'arm: 0'],
  ['a blank', { sums: { amd64: SUM, armv7: '' } }, 'armv7: ""'],
  ['a word', { sums: { amd64: SUM, armhf: 'TODO' } }, 'armhf: TODO'],
  ['an entry of dummies', { sums: { amd64: { v1: SUM, v2: SUM }, arm: { v1: 0, v2: 0 } } }, 'arm:'],
  ['one dummy within an entry', { sums: { amd64: { v1: SUM, v2: SUM }, arm: { v1: SUM, v2: 0 } } }, 'v2: 0'],
  ['a later document in flow style', `a: 1\n---\nb: 2\nsums: {amd64: ${SUM}}\n`, `sums: {amd64: ${SUM}}`],
])('%s is a gap', async (_, table, line) => {
  expect(await gapsIn(table)).toEqual([`t.yml ${line}`]);
});

test.each([
  ['a full table', { sums: { x86_64: SUM, armv7l: SUM } }],
  ['a table with a default', { images: { amd64: 'a', default: 'b' } }],
  ['a dummy for an arch that the cluster lacks', { sums: { amd64: SUM, arm: SUM, s390x: 0 } }],
  ['a count of zero', { replicas: { amd64: 3, arm: 0 } }],
  ['an empty suffix', { suffix: { amd64: '', arm: '-arm' } }],
  ['a set of switches', { build: { amd64: true, arm64: false } }],
  ['an override for one arch', { image: { tag: 'a', arm64: 'b' }, overrides: { arm64: 'c' } }],
  ['a table for another system', { sums: { 'darwin-amd64': SUM, 'darwin-arm64': SUM } }],
])('%s is none', async (_, table) => {
  expect(await gapsIn(table)).toEqual([]);
});

test('the excerpt shows the dummy', async () => {
  const folder = project({ 't.yml': { sums: { amd64: SUM, arm: 0 } } });
  const { stdout } = await folder.run(['--arch-table', 't.yml', '--arch', 'arm/v7', '--offline']);
  expect(stdout).toContain('arm: 0');
});

describe("a chart's values", () => {
  const files = {
    'chart/Chart.yaml': chartYaml(),
    'chart/templates/app.yaml': workload(),
    'chart/values.yaml': { sums: { amd64: SUM, arm64: SUM } },
    'real.yaml': { sums: { arm: SUM } },
    'off.yaml': { sums: null },
    'dummy.yaml': { sums: { arm: 0 } },
  };

  test.each([
    ['are searched', [], ['chart/values.yaml sums:']],
    ['are completed by a values file', ['real.yaml'], []],
    ['lose a table to a null', ['off.yaml'], []],
    ['take a dummy from a values file', ['dummy.yaml'], ['dummy.yaml arm: 0']],
  ])('%s', async (_, values, expected) => {
    expect(await gaps(files, { paths: ['chart'], values })).toEqual(expected);
  });
});

describe("a subchart's values", () => {
  const dependency = { name: 'db', version: '1.0.0', alias: 'store', condition: 'store.enabled' };
  const chart = (sums, values = {}) => ({
    'chart/Chart.yaml': chartYaml('demo', { dependencies: [dependency] }),
    'chart/templates/app.yaml': workload(),
    'chart/values.yaml': values,
    'chart/charts/db/Chart.yaml': chartYaml('db'),
    'chart/charts/db/templates/db.yaml': workload({ name: 'db' }),
    'chart/charts/db/values.yaml': { sums },
  });

  test.each([
    ['are searched', chart({ amd64: SUM }), [], ['chart/charts/db/values.yaml sums:']],
    ['are not while it is turned off', chart({ amd64: SUM }, { store: { enabled: false } }), [], []],
    ['are completed by the parent', chart({ amd64: SUM }, { store: { sums: { arm: SUM } } }), [], []],
    ['are completed by --set', chart({ amd64: SUM }), [`store.sums.arm=${SUM}`], []],
    ["complete the parent's override", chart({ amd64: SUM, arm: SUM }, { store: { sums: { amd64: SUM } } }), [], []],
  ])('%s', async (_, files, set, expected) => {
    expect(await gaps(files, { paths: ['chart'], set })).toEqual(expected);
  });
});
