import { symlinkSync } from 'node:fs';
import { DEFAULT_LIMITS } from '../../src/support/limits.ts';
import { contentDigest } from '../../src/commands/cache/digest.ts';
import { withOpenSource } from '../../src/sources/open.ts';
import { project } from '../support/project.js';
import { chartAt } from './support.js';

function digestWith(changes) {
  const dependencies = [{ name: 'db', version: '1.0.0', repository: 'file://../db' }];
  const { dir, path } = project({
    ...chartAt('web', { dependencies }, { '.helmignore': '*.md' }),
    ...chartAt('db'),
    'linked.txt': 'a',
    'mine.yaml': 'a: 1',
    ...changes,
  });
  symlinkSync('../linked.txt', path('web/link.txt'));
  const source = {
    kind: 'chart',
    name: 'web',
    path: path('web'),
    root: dir,
    scenarios: [{ valueFiles: [path('mine.yaml')] }],
  };
  return withOpenSource(source, { cwd: dir, limits: DEFAULT_LIMITS }, async (open) => contentDigest(open));
}

test.each(['web/templates/pod.yaml', 'web/files/new.txt', 'db/values.yaml', 'linked.txt', 'mine.yaml'])(
  'the digest changes with %s',
  async (file) => expect(await digestWith({ [file]: 'b: 2' })).not.toBe(await digestWith()),
);

test('the digest is the same in another checkout, whatever Helm does not read', async () => {
  const digest = await digestWith({ 'web/README.md': 'new', 'other.yaml': 'new' });
  expect(digest).toMatch(/^[\da-f]{64}$/);
  expect(digest).toBe(await digestWith());
});

test('there is no digest where a file cannot be read', async () => {
  expect(await digestWith({ 'mine.yaml': undefined })).toBeUndefined();
});
