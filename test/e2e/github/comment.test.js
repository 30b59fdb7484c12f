import { toYaml, workload } from '../../support/project.js';
import { stopServers } from './support/github.js';
import { BROKEN, CLEAN, pinned, pullRequest } from './support/runner.js';

afterAll(stopServers);

// These tests mostly wait, since the action spaces its writes as GitHub asks.
const { concurrent: test } = globalThis.test;

const CONFIG = '.arch-lint.yaml';
const TEMPLATE = toYaml(pinned()).replace(/image: .*/, 'image: ${IMAGE}');

/** The comment after each of these pushes to a pull request whose app.yaml has an error. */
async function commentsAfter(...pushes) {
  const { github, push, run } = await pullRequest({ head: { ...BROKEN, 'other.yaml': workload({ name: 'other' }) } });
  await run({ comment: true });
  const bodies = [];
  for (const files of pushes) {
    push(files);
    await run({ comment: true });
    expect(github.comments).toHaveLength(1);
    bodies.push(github.comments[0].body);
  }
  return bodies;
}

test.each([
  ['no longer parses', { 'app.yaml': `${toYaml(pinned())}\ta: 1\n` }, /🚫.*not everything was checked/],
  ['is skipped for a placeholder', { 'app.yaml': TEMPLATE }, /⚠️.*not checked again.*app\.yaml:\S+ Not checked/s],
  ['is removed', { 'app.yaml': null }, /✅.*no findings.*app\.yaml: It had findings.*removed/s],
  ['is ignored', { [CONFIG]: { ignore: [{ rule: 'arch-mismatch', reason: 'known' }] } }, /1 ignored/],
])('a finding is not resolved when its source %s', async (_, files, says) => {
  const [body] = await commentsAfter(files);
  expect(body).toMatch(says);
  expect(body).not.toContain('resolved');
});

test('a bad config updates the comment, which still remembers what is open', async () => {
  const [stopped, excluded, mended] = await commentsAfter(
    { [CONFIG]: { failon: 'error' } },
    { [CONFIG]: { exclude: 'app.yaml' } },
    { [CONFIG]: null, ...CLEAN, 'later.yaml': TEMPLATE },
  );
  expect(stopped).toMatch(/stopped.*Unknown key "failon"/s);
  expect(excluded).toMatch(/not checked again.*app\.yaml: It had findings/s);
  expect(mended).toMatch(/✅.*resolved.*later\.yaml:\S+ Not checked/s);
});

test('a comment that remembers nothing is resolved only by a run that skips nothing', async () => {
  const { github, push, run } = await pullRequest();
  await run({ comment: true });
  const [comment] = github.comments;
  comment.body = comment.body.replace(/<!-- open .*\n/, '');
  push({ 'app.yaml': TEMPLATE, 'other.yaml': workload() });
  await run({ comment: true });
  expect(comment.body).not.toContain('resolved');
  push(CLEAN);
  await run({ comment: true });
  expect(comment.body).toContain('resolved');
});
