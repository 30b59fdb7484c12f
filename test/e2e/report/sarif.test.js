import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { formatOutcome } from '../../../src/report/print.ts';
import { project, workload } from '../../support/project.js';
import { PROJECT } from '../../support/tools.js';
import { finding, fix, outcome, print, times } from '../../support/outcomes.js';

const SCHEMA = path.join(PROJECT, 'node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json');
const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
const validate = ajv.compile(JSON.parse(readFileSync(SCHEMA, 'utf8')));

/** The file's one run, once it has met the schema and what GitHub asks beyond it. */
function accepted(text) {
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  const [run] = log.runs;
  for (const rule of run.tool.driver.rules) {
    for (const { text } of [rule.shortDescription, rule.fullDescription]) expect(text).toMatch(/^.{1,1024}$/s);
    expect(rule.help.text).not.toBe('');
  }
  for (const { locations, message } of run.results) {
    expect(message.text).not.toBe('');
    expect(locations[0].physicalLocation.region.startLine).toBeGreaterThan(0);
  }
  const hashes = run.results.map((result) => result.partialFingerprints['archLint/v1']);
  expect(hashes).not.toContain(undefined);
  expect(text).not.toContain('primaryLocationLineHash');
  expect(new Set(hashes).size).toBe(hashes.length);
  return run;
}

const uriOf = ({ locations }) => locations[0].physicalLocation.artifactLocation.uri;

test('a real run is accepted, and its results name rules that it describes', async () => {
  const folder = project({ 'app.yaml': workload({ pod: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } } }) });
  const { stdout } = await folder.run(['app.yaml', '-p', 'arm64', '--offline', '--format', 'sarif']);
  const run = accepted(stdout);
  expect(run.results).toMatchObject([{ ruleId: 'arch-mismatch', level: 'error' }]);
  expect(run.tool.driver.rules.map(({ id }) => id)).toContain('arch-mismatch');
});

test('findings without a place or line, twins, failures and odd rules are accepted', async () => {
  const findings = [
    finding({ level: 'notice', location: undefined, source: 'oci://example.com/chart' }),
    finding({ location: { file: 'a b/c#1.yaml' }, message: '' }),
    finding({ related: times(2, () => ({ file: 'x.yaml', line: 1, message: 'here' })) }),
  ];
  const rules = [
    { id: 'terse', group: 'team', title: '', description: '', level: 'notice' },
    { id: 'wordy', group: 'team', title: 'x'.repeat(2000), description: 'y'.repeat(2000), level: 'error' },
  ];
  const run = accepted(await print('sarif', { findings, rules, failures: [{ source: 'db', message: 'Helm failed' }] }));
  expect(run.results.map((result) => [result.level, uriOf(result)])).toEqual([
    ['error', 'a%20b/c%231.yaml'],
    ['error', 'chart/values.yaml'],
    ['note', 'oci%3A//example.com/chart'],
  ]);
  expect(run.invocations).toMatchObject([
    { executionSuccessful: true, exitCode: 2, toolExecutionNotifications: [{ message: { text: 'db: Helm failed' } }] },
  ]);
});

test.each([
  [true, [{ name: 'web', checked: true }]],
  [false, []],
])('beside a failure, executionSuccessful is %s if %j was checked', async (executionSuccessful, others) => {
  const sources = [{ name: 'db', checked: false }, ...others];
  const run = accepted(await print('sarif', { sources, failures: [{ source: 'db', message: 'Helm failed' }] }));
  expect(run.invocations).toMatchObject([{ executionSuccessful }]);
});

test('a fix replaces or deletes whole lines', async () => {
  const findings = [finding({ fix: fix({ line: 2, text: 'nodeSelector: {}' }, { line: 3, text: '' }) })];
  expect(accepted(await print('sarif', { findings })).results[0].fixes[0].artifactChanges[0].replacements).toEqual([
    { deletedRegion: { startLine: 2, endLine: 2 }, insertedContent: { text: 'nodeSelector: {}' } },
    { deletedRegion: { startLine: 3, startColumn: 1, endLine: 4, endColumn: 1 } },
  ]);
});

test('a message holds no link or placeholder', async () => {
  const run = accepted(await print('sarif', { findings: [finding({ message: '[a](1) {0}' })] }));
  expect(run.results[0].message.text).toBe('\\[a\\](1) {{0}}');
});

test("paths start at the repository's root, with links followed", async () => {
  const run = outcome({
    files: { '.git/HEAD': '' },
    findings: [finding({ location: { file: 'link.yaml', line: 3 } })],
  });
  symlinkSync('values.yaml', path.join(run.cwd, 'chart/link.yaml'));
  const text = await formatOutcome({ ...run, cwd: path.join(run.cwd, 'chart') }, 'sarif', { color: false });
  expect(uriOf(accepted(text).results[0])).toBe('chart/values.yaml');
});

test('past 25,000 results, the mildest are left out and counted', async () => {
  const findings = [...times(25_001, (index) => finding({ name: `w${index}`, level: 'notice' })), finding()];
  const [run] = JSON.parse(await print('sarif', { findings })).runs;
  expect([run.results.length, run.results[0].level]).toEqual([25_000, 'error']);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('(2) are left out');
});
