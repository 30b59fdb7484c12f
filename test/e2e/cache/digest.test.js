import { symlinkSync } from 'node:fs';
import { digestSource } from '../../../src/commands/run/digest.ts';
import { resolveSettings } from '../../../src/config/resolve.ts';
import { discover } from '../../../src/sources/discover.ts';
import { chartAt } from '../source/support.js';
import { project } from '../../support/project.js';

async function digestWith(changes, moreSettings) {
  const dependencies = [{ name: 'db', version: '1.0.0', repository: 'file://../db' }];
  const { dir, path } = project({
    ...chartAt('web', { dependencies }, { '.helmignore': '*.md\n.helmignore\n' }),
    ...chartAt('db'),
    'linked.txt': 'a',
    'mine.yaml': 'a: 1',
    ...changes,
  });
  symlinkSync('../linked.txt', path('web/link.txt'));
  const settings = await resolveSettings({ cwd: dir, paths: ['web'], values: ['mine.yaml'], offline: true });
  const { sources } = await discover(settings);
  return (await digestSource(sources[0], { ...settings, ...moreSettings })).digest.whole;
}

test.each([
  'web/templates/pod.yaml',
  'web/files/new.txt',
  'web/.helmignore',
  'db/values.yaml',
  'linked.txt',
  'mine.yaml',
])('the digest changes with %s', async (file) =>
  expect(await digestWith({ [file]: 'b: 2' })).not.toBe(await digestWith()),
);

test('the digest is the same in another checkout, whatever Helm does not read', async () => {
  const digest = await digestWith({ 'web/README.md': 'new', 'other.yaml': 'new' });
  expect(digest).toMatch(/[\da-f]{64}/);
  expect(digest).toBe(await digestWith());
});

test('a file that is missing is not one that is empty', async () => {
  expect(await digestWith({ 'mine.yaml': undefined })).not.toBe(await digestWith({ 'mine.yaml': '' }));
});

test('a setting counts without being listed', async () => {
  expect(await digestWith({}, { later: 1 })).not.toBe(await digestWith({}, { later: 2 }));
});
