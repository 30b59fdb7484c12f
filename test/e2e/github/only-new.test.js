import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { parse } from 'yaml';
import { podChart } from '../../support/charts.js';
import { CLI, lock, project, X86_IMAGE } from '../../support/project.js';
import { stopServers, TOKEN } from './support/github.js';
import { pinned, pullRequest } from './support/runner.js';

afterAll(stopServers);

const ONLY_NEW = { 'only-new': true };
const broken = (name) => ({ [`${name}.yaml`]: pinned(name) });
const history = () => pullRequest({ base: broken('old'), head: broken('new'), later: broken('later') });
const names = ({ report }) => report.findings.map(({ object }) => object.name).sort();

test('a shallow merge is compared with what it was merged into, and the token is left nowhere', async () => {
  const result = await (await history()).run(ONLY_NEW);
  expect(names(result)).toEqual(['new']);
  expect(result.summary).toContain('Deployment new: new → unschedulable on arm64');

  const secret = btoa(`x-access-token:${TOKEN}`);
  const written =
    result.log.replaceAll(`::add-mask::${secret}`, '') + result.summary + result.workspace.read('.git/config');
  expect(written).not.toContain(secret);
  expect(written).not.toContain(TOKEN);
  expect(result.workspace.git('for-each-ref')).toBe('');
});

test.each([
  ['persisted credentials and no token', { 'github-token': '' }, { persist: true }],
  ['the head checked out', {}, { branch: 'topic' }],
])('it works with %s', async (_, inputs, job) => {
  expect(names(await (await history()).run({ ...ONLY_NEW, ...inputs }, job))).toEqual(['new']);
});

test('it works where another user owns the checkout, and git takes no safe.directory from the environment', async () => {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const strict =
    'GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_COUNT=0 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1';
  const old = project({ git: `#!/bin/sh\n${strict} exec "${git}" "$@"\n` });
  chmodSync(old.path('git'), 0o755);
  const env = { PATH: old.dir + delimiter + process.env.PATH };
  expect(names(await (await history()).run(ONLY_NEW, { persist: true, env }))).toEqual(['new']);
});

test('a head is compared with where it branched off, so a fault that main has since mended is not new', async () => {
  const { commits, run } = await pullRequest({ base: broken('old'), head: broken('new'), later: { 'old.yaml': null } });
  commits.base = commits.later;
  expect(names(await run(ONLY_NEW, { branch: 'topic' }))).toEqual(['new']);
});

test.each(['main', 'origin/main'])('the base %s is fetched, and a full clone stays full', async (base) => {
  const result = await (await history()).run({ base }, { branch: 'topic', full: true });
  expect(names(result)).toEqual(['new']);
  expect(result.workspace.git('rev-parse', '--is-shallow-repository')).toBe('false');
});

test.each([
  ['push', ({ later }) => ({ before: later }), ['new']],
  ['merge_group', ({ later }) => ({ merge_group: { base_sha: later } }), ['new']],
  ['push', () => ({ before: '0'.repeat(40) }), ['later', 'new', 'old']],
  ['schedule', () => ({ schedule: '0 3 * * *' }), ['later', 'new', 'old']],
])(
  'on %s, the check run is on the commit, and the base is the one that the event names',
  async (event, payload, found) => {
    const { github, commits, run } = await history();
    const result = await run({ ...ONLY_NEW, comment: true }, { event, payload: payload(commits) });
    expect(names(result)).toEqual(found);
    expect(result.summary.includes('has no base')).toBe(found.length > 1);
    expect(github.requests).toEqual(['POST /check-runs']);
    expect(github.checkRuns[0].head_sha).toBe(commits.merge);
  },
);

test.each([
  ['there are no credentials', { ...ONLY_NEW, 'github-token': '' }],
  ['there is no such ref', { base: 'gone' }],
])('everything is reported, with a note, if %s', async (_, inputs) => {
  const result = await (await history()).run(inputs);
  expect(names(result)).toEqual(['later', 'new', 'old']);
  expect(result.report.notes).toContainEqual({ message: expect.stringMatching(/base/i) });
});

test.each(['.', 'repo'])(
  "init's workflow for a subfolder uses that folder's lock and ignores, checked out in %s",
  async (folder) => {
    const charts = { ...podChart('deploy/web'), ...podChart('deploy/db') };
    const written = project(charts);
    written.git('init', '-q');
    execFileSync(process.execPath, [CLI, 'init', '--offline', '-p', 'arm64'], { cwd: written.path('deploy') });
    const { config, ...inputs } = parse(written.read('.github/workflows/arch-lint.yml')).jobs['arch-lint'].steps[1]
      .with;

    const { github, run } = await pullRequest({
      base: {
        ...charts,
        'arch-lint.lock.yaml': null,
        'deploy/arch-lint.lock.yaml': lock(),
        [config]: `${written.read(config)}ignore: [{source: db, reason: accepted}]\n`,
      },
      head: { 'deploy/web/values.yaml': { image: X86_IMAGE }, 'deploy/db/values.yaml': { image: X86_IMAGE } },
    });
    const { report } = await run({ ...inputs, profiles: '', config: `${folder}/${config}` }, { folder });
    expect(report).toMatchObject({
      findings: [{ rule: 'image-platform-mismatch' }],
      ignored: [{ reason: 'accepted' }],
      notes: [],
    });
    expect(github.checkRuns[0].annotations).toMatchObject([{ path: 'deploy/web/templates/pod.yaml', start_line: 5 }]);
  },
);
