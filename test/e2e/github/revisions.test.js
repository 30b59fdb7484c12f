import { application } from '../gitops/support.js';
import { REPOSITORY, stopServers } from './support/github.js';
import { pinned, pullRequest } from './support/runner.js';

afterAll(stopServers);

test('the action fetches the tag that a pull request promotes, and writes no ref', async () => {
  const { origin, github, commits, push, run } = await pullRequest({
    base: { 'apps/app.yaml': pinned('tagged') },
    head: { 'apps/app.yaml': pinned('in-hand') },
  });
  origin.git('tag', 'v2.0.0', commits.base);
  const source = { repoURL: `${github.url}/${REPOSITORY}`, path: 'apps', targetRevision: 'v2.0.0' };
  push({ 'argo/web.yaml': application('web', source) });
  const { report, workspace } = await run({ paths: 'argo', offline: false });
  expect(report.findings).toMatchObject([{ level: 'error', object: { name: 'tagged' } }]);
  expect(workspace.git('for-each-ref')).toBe('');
});
