import { reply } from './support/api.js';
import { stopServers } from './support/github.js';
import { BROKEN, CLEAN, lineOfPin, pinned, pullRequest } from './support/runner.js';

afterAll(stopServers);

// These tests mostly wait, since the action spaces its writes as GitHub asks.
const { concurrent: test } = globalThis.test;
const { concurrent: describe } = globalThis.describe;

const manyBroken = (count) => ({ 'app.yaml': Array.from({ length: count }, (_, index) => pinned(`app-${index}`)) });

test('from the same repository, a check run on the head carries the finding, and the log does not', async () => {
  const { github, commits, run } = await pullRequest();
  expect(await run()).toMatchObject({ status: 1, annotations: [], warnings: [] });
  expect(github.checkRuns).toMatchObject([
    {
      name: 'arch-lint (charts)',
      head_sha: commits.head,
      status: 'completed',
      conclusion: 'failure',
      annotations: [{ path: 'app.yaml', start_line: lineOfPin(pinned()), annotation_level: 'failure' }],
    },
  ]);
  expect(github.comments).toEqual([]);
});

test('the log links to the check run, which GitHub may file under another workflow', async () => {
  const { github, run } = await pullRequest();
  github.intercept = () => reply(201, { id: 1, html_url: `${github.url}/runs/1` });
  expect((await run()).log).toContain(`The check run: ${github.url}/runs/1\n`);
});

test('with 300 findings, the check run has each once, and the comment stays within its limit', async () => {
  const { github, run } = await pullRequest({ head: manyBroken(300) });
  expect(await run({ comment: true })).toMatchObject({ outputs: { errors: '300' }, annotations: [], warnings: [] });
  const lines = github.checkRuns[0].annotations.map(({ start_line }) => start_line);
  expect([lines.length, new Set(lines).size]).toEqual([300, 300]);
  expect(github.comments[0].body).toContain('300 errors');
});

test('from a fork, the log has as many as GitHub shows and the summary has all', async () => {
  const { run } = await pullRequest({ head: manyBroken(300), fork: true });
  const { status, annotations, warnings, summary } = await run({ comment: true });
  expect(status).toBe(1);
  expect(annotations.map(({ command }) => command)).toEqual([...Array(10).fill('error'), 'notice']);
  expect(annotations.at(-1).message).toContain('Left out: 290 errors');
  expect(warnings).toEqual([expect.stringMatching(/fork.*"checks: write" and "pull-requests: write"/)]);
  expect(summary.match(/<summary>❌/g)).toHaveLength(300);
});

describe('the comment', () => {
  test('is found on a later page, updated in place and resolved', async () => {
    const { github, push, run } = await pullRequest();
    github.comments.push(...Array.from({ length: 150 }, (_, id) => ({ id, body: 'a remark', user: { type: 'User' } })));
    await run({ comment: true });
    expect(github.comments[150].body).toContain('1 error');
    push(CLEAN);
    expect((await run({ comment: true })).status).toBe(0);
    expect(github.comments).toHaveLength(151);
    expect(github.comments[150].body).toContain('resolved');
    expect(github.checkRuns[1].conclusion).toBe('success');
  });

  test('is not started for a clean pull request', async () => {
    const { github, run } = await pullRequest({ head: CLEAN });
    await run({ comment: true });
    expect(github.comments).toEqual([]);
  });

  test("is the token's own, not another user's copy", async () => {
    const { github, run } = await pullRequest();
    github.author = { login: 'ci-account', type: 'User' };
    await run({ comment: true });
    const copy = { id: 99, body: github.comments[0].body, user: { login: 'outsider', type: 'User' } };
    github.comments.unshift({ ...copy });
    await run({ comment: true, profiles: 'amd64' });
    expect(github.comments).toMatchObject([copy, { body: expect.stringContaining('resolved') }]);
  });

  test.each([
    ['shard', [{ shard: '1/2' }], [{ shard: '2/2' }], ['charts, 1/2', 'charts, 2/2']],
    ['matrix job', [{ name: '{"a": 1, "b": 1}' }], [{ name: '{"a": 1, "b": 2}' }], ['charts, 1, 1', 'charts, 1, 2']],
    ['step', [{}], [{}, { env: { GITHUB_ACTION: '__org_arch-lint_2' } }], ['charts', 'charts, 2']],
  ])('and the check run are separate for each %s', async (_, first, second, names) => {
    const { github, run } = await pullRequest({ head: { ...BROKEN, 'other.yaml': pinned('other') } });
    for (const [inputs, job] of [first, second])
      await run({ comment: true, paths: 'app.yaml,other.yaml', ...inputs }, job);
    expect(github.comments).toHaveLength(2);
    expect(github.checkRuns.map(({ name }) => name)).toEqual(names.map((name) => `arch-lint (${name})`));
  });
});

describe('when the API fails', () => {
  const secondaryLimit = (seconds) =>
    reply(429, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': seconds });
  const reset = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.round(Date.now() / 1000) + 3600 };

  test.each([
    ['no answer', { silent: true }, 'timeout'],
    ['a missing permission', reply(403, { message: 'Resource not accessible by integration' }), '"checks: write"'],
    ['a bad token', reply(401, { message: 'Bad credentials' }), 'github-token'],
    ['the hourly limit', reply(403, { message: 'API rate limit exceeded' }, reset), 'rate limit'],
    ['a long secondary limit', secondaryLimit(600), 'rate limit'],
    ['a refusal', reply(422, { message: 'No commit found\n::error::x' }), 'No commit found'],
    ['an outage', reply(502, { message: 'Bad Gateway' }), 'unavailable'],
    ['a web page', { status: 200, headers: { 'content-type': 'text/html' }, body: '<p>Log in</p>' }, 'proxy'],
    ['JSON that is no check run', reply(200, { ok: true }), 'proxy'],
    ['a dropped connection', { hangUp: true }, 'unavailable'],
  ])('%s is a warning, the request is not repeated, and the log takes over', async (_, answer, says) => {
    const { github, run } = await pullRequest();
    github.intercept = () => answer;
    expect(await run({ 'fail-on': 'never' })).toMatchObject({
      status: 0,
      warnings: [expect.stringContaining(says)],
      annotations: [{ command: 'error', file: 'app.yaml' }],
    });
    expect(github.requests).toEqual(['POST /check-runs']);
  });

  test.each([
    ['a short limit is waited out', 'POST /check-runs', secondaryLimit(1)],
    ['a failed read is repeated', 'GET /issues/7/comments', reply(503, {})],
  ])('%s', async (_, failing, answer) => {
    const { github, run } = await pullRequest();
    const answers = [answer];
    github.intercept = (route) => route === failing && answers.pop();
    expect((await run({ comment: true })).warnings).toEqual([]);
    expect([answers.length, github.checkRuns.length, github.comments.length]).toEqual([0, 1, 1]);
  });

  test('a web page in place of the comments is a warning too', async () => {
    const { github, run } = await pullRequest();
    github.intercept = (route) => route.includes('comments') && { status: 200, headers: {}, body: '<p>Log in</p>' };
    expect((await run({ comment: true })).warnings).toEqual([expect.stringMatching(/not comment.*proxy/)]);
  });

  test('part way through, the log gets only what the check run did not', async () => {
    const { github, run } = await pullRequest({ head: manyBroken(55) });
    github.intercept = (route) => route.startsWith('PATCH') && reply(500, {});
    const { annotations } = await run();
    const lines = [
      ...github.checkRuns[0].annotations.map((one) => one.start_line),
      ...annotations.map((one) => +one.line),
    ];
    expect([lines.length, new Set(lines).size]).toEqual([55, 55]);
  });
});

describe('pull_request_target', () => {
  test('with the default checkout is exit 2, though the default branch is clean, and posts nothing', async () => {
    const { github, run } = await pullRequest();
    const result = await run({ comment: true }, { event: 'pull_request_target', branch: 'main' });
    const says = expect.stringContaining('The checkout is not this pull request');
    expect(result).toMatchObject({ status: 2, annotations: [{ command: 'error', message: says }], summary: says });
    expect(github.requests).toEqual([]);
  });

  test('with the head checked out reports as usual', async () => {
    const { github, commits, run } = await pullRequest();
    await run({}, { event: 'pull_request_target', branch: 'topic' });
    expect(github.checkRuns).toMatchObject([{ head_sha: commits.head, conclusion: 'failure' }]);
  });
});
