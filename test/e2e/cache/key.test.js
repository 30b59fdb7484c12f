import { symlinkSync } from 'node:fs';
import { resultKeys } from '../../../src/commands/cache/key.ts';
import { resolveSettings } from '../../../src/config/resolve.ts';
import { discover } from '../../../src/sources/discover.ts';
import { openSource } from '../../../src/sources/open.ts';
import { chartAt } from '../source/support.js';
import { project } from '../../support/project.js';

async function keyWith(changes, moreSettings) {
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
  return resultKeys({ ...settings, ...moreSettings })(await openSource(sources[0], settings));
}

test.each([
  'web/templates/pod.yaml',
  'web/files/new.txt',
  'web/.helmignore',
  'db/values.yaml',
  'linked.txt',
  'mine.yaml',
])('the key changes with %s', async (file) => expect(await keyWith({ [file]: 'b: 2' })).not.toBe(await keyWith()));

test('the key is the same in another checkout, whatever Helm does not read', async () => {
  const key = await keyWith({ 'web/README.md': 'new', 'other.yaml': 'new' });
  expect(key).toMatch(/[\da-f]{64}/);
  expect(key).toBe(await keyWith());
});

test('there is no key where a file cannot be read', async () => {
  expect(await keyWith({ 'mine.yaml': undefined })).toBeUndefined();
});

test('a setting counts without being listed', async () => {
  expect(await keyWith({}, { later: 1 })).not.toBe(await keyWith({}, { later: 2 }));
});
