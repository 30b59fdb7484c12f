import { placedChart } from '../../support/charts.js';
import { stopServers } from './support/github.js';
import { pinned, pullRequest } from './support/runner.js';

afterAll(stopServers);

const ONLY_CHANGED = { 'only-changed': true };
const WORKFLOW = '.github/workflows/ci.yml';
const base = { 'old.yaml': pinned('old'), [WORKFLOW]: 'name: CI\n' };
const names = ({ report }) => report.sources.map(({ name }) => name);

test('only what the pull request changes is checked, but everything on an event with no base', async () => {
  const { run } = await pullRequest({ base, head: { 'new.yaml': pinned('new') }, later: { 'later.yaml': pinned() } });
  const result = await run(ONLY_CHANGED);
  expect(names(result)).toEqual(['new.yaml']);
  expect(result.report.changes).toBeUndefined();
  expect(result.summary).toContain('2 unchanged sources left out');

  const scheduled = await run(ONLY_CHANGED, { event: 'schedule', payload: {} });
  expect(names(scheduled)).toHaveLength(3);
  expect(scheduled.summary).toContain('has no base, so every source is checked');
});

test('sarif-file keeps the alerts of the sources that were left out, and they do not fail the step', async () => {
  const { run } = await pullRequest({ base, head: { 'notes.txt': 'a' } });
  const { workspace, status } = await run({ ...ONLY_CHANGED, 'sarif-file': 'a.sarif' });
  expect(status).toBe(0);
  expect(JSON.parse(workspace.read('a.sarif')).runs[0].results).toMatchObject([{ properties: { source: 'old.yaml' } }]);
});

test("a change of the step's own workflow checks everything, and of another workflow nothing", async () => {
  const { run } = await pullRequest({ base, head: { [WORKFLOW]: 'name: Charts\n' } });
  const from = (file) => run(ONLY_CHANGED, { env: { GITHUB_WORKFLOW_REF: `org/charts/${file}@refs/pull/7/merge` } });
  expect(names(await from(WORKFLOW))).toEqual(['old.yaml']);
  const other = await from('.github/workflows/release.yml');
  expect(other).toMatchObject({ status: 0, summary: expect.stringContaining('nothing was checked') });
});

test('matrix-file fails on a stale table, and passes on the one that the summary shows', async () => {
  const readme = (table) => ({
    'README.md': `# Web\n<!-- arch-lint matrix start -->\n${table}\n<!-- arch-lint matrix end -->\n`,
  });
  const { run, push } = await pullRequest({ base: placedChart('web'), head: readme('old') });
  const stale = await run({ 'matrix-file': 'README.md' });
  expect(stale.status).toBe(1);
  expect(stale.commands).toContainEqual(expect.objectContaining({ command: 'error', file: 'README.md', line: '2' }));
  push(readme(stale.summary.slice(stale.summary.indexOf('Where '))));
  expect((await run({ 'matrix-file': 'README.md' })).status).toBe(0);
});
