import { execFile } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { REPOSITORY, startGitHub, stopServers, TOKEN } from '../e2e/github/support/github.js';
import { project } from '../support/project.js';
import { PROJECT, toolPath } from '../support/tools.js';

afterAll(stopServers);

const firstWorkflowIn = (page) => /^```ya?ml\n(name:.*?)^```/ms.exec(readFileSync(path.join(PROJECT, page), 'utf8'))[1];

function run(program, args, options) {
  return new Promise((resolve) => {
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, log: stdout + stderr }),
    );
  });
}

/** A repository with the action as it is released, the example chart, and a page's workflow pointed at that action. */
function repositoryFor(page) {
  const workflow = parse(firstWorkflowIn(page));
  const [{ steps }] = Object.values(workflow.jobs);
  const step = steps.find(({ uses }) => uses === 'org/arch-lint@v1');
  Object.assign(step, { uses: './', with: { ...step.with, offline: true } });

  const folder = project({ '.github/workflows/check.yml': workflow });
  const copy = (from, to = from) => cpSync(path.join(PROJECT, from), folder.path(to), { recursive: true });
  for (const part of ['action.yml', 'package.json', 'dist', 'profiles']) copy(part);
  copy('examples/shop', 'charts/shop');
  copy('examples/arch-lint.lock.yaml', 'arch-lint.lock.yaml');
  folder.commitAll();
  return folder;
}

test.each(['README.md', 'docs/ci.md'])('the workflow in %s passes actionlint, inputs included', async (page) => {
  const { dir } = repositoryFor(page).write({ '.github/workflows/as-printed.yml': firstWorkflowIn(page) });
  expect(await run(toolPath('actionlint'), [], { cwd: dir })).toEqual({ status: 0, log: '' });
});

test("the README's workflow runs under act on Node 24, with no node_modules", async () => {
  const folder = repositoryFor('README.md');
  const github = await startGitHub(folder);
  const head = folder.git('rev-parse', 'HEAD');
  folder.git('branch', 'topic');
  const home = project({ 'event.json': JSON.stringify({ pull_request: { number: 7, head: { sha: head } } }) });

  const addresses = {
    GITHUB_SERVER_URL: github.url,
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_GRAPHQL_URL: `${github.url}/api/graphql`,
    GITHUB_REPOSITORY: REPOSITORY,
  };
  const args = [
    ...['pull_request', '--platform', 'ubuntu-latest=-self-hosted', '--action-offline-mode', '--no-cache-server'],
    ...['--eventpath', home.path('event.json'), '--secret', `GITHUB_TOKEN=${TOKEN}`],
    ...Object.entries(addresses).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
  ];
  const env = {
    PATH: [path.dirname(toolPath('node24')), process.env.PATH].join(path.delimiter),
    HOME: home.dir,
    ACT_DISABLE_VERSION_CHECK: '1',
  };
  const { status, log } = await run(toolPath('act'), args, { cwd: folder.dir, env });

  expect(log).toMatch(/error\[[\w-]+\].*charts\/shop\/.*Checked \d+ workloads/s);
  expect(log).toMatch(/::set-output:: errors=[1-9]/);
  expect(status).toBe(1);
  expect(github.checkRuns).toMatchObject([
    { name: expect.stringMatching(/^arch-lint \([\w-]+(, 1)?\)$/), head_sha: head },
  ]);
  expect(github.checkRuns[0].annotations[0].path).toMatch(/^charts\/shop\//);
  expect([...github.userAgents]).toEqual([expect.stringContaining('Node.js/24')]);
});
