import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { commandsIn } from '../../../support/commands.js';
import { project, toYaml, workload } from '../../../support/project.js';
import { PROJECT } from '../../../support/tools.js';
import { runEntry } from '../../../support/warm/run.js';
import { REPOSITORY, startGitHub, TOKEN } from './github.js';

/** A workload that cannot schedule on arm64. */
export const pinned = (name = 'app') => workload({ name, pod: { nodeSelector: { 'kubernetes.io/arch': 'amd64' } } });
export const CLEAN = { 'app.yaml': workload() };
export const BROKEN = { 'app.yaml': pinned() };

export const lineOfPin = (content) =>
  toYaml(content)
    .split('\n')
    .findIndex((line) => line.includes('amd64')) + 1;

function commit(origin, branch, files) {
  origin.git('checkout', '-q', ...branch);
  for (const [file, content] of Object.entries(files)) if (content === null) rmSync(origin.path(file));
  origin.write(Object.fromEntries(Object.entries(files).filter(([, content]) => content !== null)));
  origin.git('add', '-A');
  origin.git('commit', '-q', '--allow-empty', '-m', branch.at(-1));
}

const tipOf = (origin, branch) => origin.read(`.git/refs/heads/${branch}`).trim();

/** Commits to the pull request's branch, and merges that as GitHub does. */
function pushTo(origin, files) {
  commit(origin, ['topic'], files);
  origin.git('checkout', '-q', '-B', 'merge', 'main');
  origin.git('merge', '-q', '--no-ff', '-m', 'merge', 'topic');
}

const emptyFolder = () => project({ 'arch-lint.lock.yaml': undefined });
const made = new Map();

/** A copy of the folder that `make` gave for this key. Most tests want the same one, and git is slower than a copy. */
function madeOnce(key, make) {
  const name = JSON.stringify(key);
  if (!made.has(name)) made.set(name, make());
  const copy = emptyFolder();
  cpSync(made.get(name).dir, copy.dir, { recursive: true, verbatimSymlinks: true });
  return copy;
}

/** A repository on a loopback GitHub: `base` on main, `head` on a branch from there, and then `later` on main. */
export async function pullRequest({ base = CLEAN, head = BROKEN, later = {}, fork = false } = {}) {
  const origin = madeOnce([base, head, later], () => {
    const fresh = project();
    fresh.git('init', '-q');
    commit(fresh, ['-b', 'base'], base);
    fresh.git('branch', 'topic');
    commit(fresh, ['-b', 'main'], later);
    pushTo(fresh, head);
    return fresh;
  });
  const tips = () => ({ head: tipOf(origin, 'topic'), merge: tipOf(origin, 'merge') });
  const commits = { base: tipOf(origin, 'base'), later: tipOf(origin, 'main'), ...tips() };
  const push = (files) => {
    pushTo(origin, files);
    Object.assign(commits, tips());
  };

  const github = await startGitHub(origin);
  if (fork) github.writable = [];
  const payload = () => ({
    pull_request: {
      number: 7,
      head: { sha: commits.head, repo: { full_name: fork ? 'outsider/charts' : REPOSITORY } },
      // As on GitHub, this can be older than what was merged.
      base: { sha: commits.base, repo: { full_name: REPOSITORY } },
    },
  });
  const run = (inputs, job) => runAction(github, checkOut(origin, github, job), inputs, { payload: payload(), ...job });
  return { origin, github, commits, push, run };
}

/** What actions/checkout leaves: one detached commit, and credentials only if they are persisted. */
function checkOut(origin, github, { branch = 'merge', full = false, persist = false, folder = '.' } = {}) {
  const sha = tipOf(origin, branch);
  const workspace = madeOnce([sha, full, folder], () => {
    const fresh = emptyFolder();
    fresh.git('init', '-q', folder);
    fresh.git('-C', folder, 'fetch', '-q', ...(full ? [] : ['--depth=1']), origin.dir, branch);
    fresh.git('-C', folder, 'checkout', '-q', 'FETCH_HEAD');
    return fresh;
  });
  const git = (...args) => workspace.git('-C', folder, ...args);
  git('remote', 'add', 'origin', `${github.url}/${REPOSITORY}`);
  if (persist)
    git('config', `http.${github.url}/.extraheader`, `AUTHORIZATION: basic ${btoa(`x-access-token:${TOKEN}`)}`);
  return { ...workspace, sha };
}

/** Runs the built action as the runner does, against nothing but the loopback server. */
async function runAction(github, workspace, inputs, { event = 'pull_request', payload, env }) {
  const temp = project({ 'event.json': JSON.stringify(payload), output: '', summary: '' });
  const allInputs = { profiles: 'arm64', offline: true, fixes: false, 'github-token': TOKEN, name: 'null', ...inputs };
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GITHUB_|INPUT_)|_proxy$/i.test(name));
  const variables = {
    ...Object.fromEntries(inherited),
    ...Object.fromEntries(Object.entries(allInputs).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    GITHUB_SERVER_URL: github.url,
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_WORKSPACE: workspace.dir,
    GITHUB_SHA: workspace.sha,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: temp.path('event.json'),
    GITHUB_OUTPUT: temp.path('output'),
    GITHUB_STEP_SUMMARY: temp.path('summary'),
    GITHUB_WORKFLOW: 'CI',
    GITHUB_JOB: 'charts',
    GITHUB_ACTION: '__org_arch-lint',
    GITHUB_RUN_ID: '42',
    RUNNER_TEMP: temp.dir,
    ...env,
  };
  const entry = path.join(PROJECT, 'build/action.js');
  const { status, stdout, stderr } = await runEntry(entry, { args: [], cwd: temp.dir, env: variables });
  const log = stdout + stderr;
  expect(github.refusals).toEqual([]);
  expect(log).not.toMatch(/^\s+at .*:\d+:\d+/m);

  const commands = commandsIn(log);
  const outputs = Object.fromEntries(
    [...temp.read('output').matchAll(/^(\w+)<<.*\n(.*)/gm)].map((match) => match.slice(1)),
  );
  return {
    status,
    log,
    workspace,
    outputs,
    commands,
    summary: temp.read('summary'),
    report: outputs.report && JSON.parse(temp.read(path.relative(temp.dir, outputs.report))),
    annotations: commands.filter(({ title }) => title && title !== 'arch-lint'),
    warnings: commands.filter(({ title }) => title === 'arch-lint').map(({ message }) => message),
  };
}
