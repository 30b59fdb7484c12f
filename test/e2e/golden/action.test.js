import { stopServers } from '../github/support/github.js';
import { pullRequest } from '../github/support/runner.js';
import { expectGolden, filesIn } from './support.js';

afterEach(stopServers);

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

test.each([
  { into: 'action', inputs: { comment: true, 'only-new': true, 'sarif-file': 'out.sarif' } },
  { into: 'action-fork', inputs: { comment: true }, fork: true },
])('a pull request: $into', async ({ into, inputs, fork }) => {
  const { github, commits, run } = await pullRequest({
    base: filesIn('base', 'before'),
    head: filesIn('base', 'input'),
    fork,
  });
  const { status, log, outputs, summary, report, workspace } = await run({ fixes: true, ...inputs });

  // A list, since an object would put a short commit id that is all digits before the whole one.
  const varying = [
    [outputs.report, 'REPORT'],
    [github.url, 'https://github.example.com'],
  ];
  for (const [name, sha] of Object.entries(commits)) {
    for (const form of [sha, sha.slice(0, 12), sha.slice(0, 7)]) varying.push([form, `${name.toUpperCase()}_COMMIT`]);
  }
  const expectFile = (file, text) =>
    expectGolden(
      'base',
      `${into}/${file}`,
      varying.reduce((all, pair) => all.replaceAll(...pair), text),
    );

  const { requests, checkRuns, comments, reviews } = github;
  expectFile('log.txt', `${log}[exit ${status}]\n`);
  expectFile('outputs.json', json(outputs));
  expectFile('summary.md', summary);
  expectFile('report.json', json(report));
  // Independent requests may be sent side by side.
  expectFile('api.json', json({ requests: requests.toSorted(), checkRuns, comments, reviews }));
  if (inputs['sarif-file']) expectFile('out.sarif', workspace.read('out.sarif'));
});
