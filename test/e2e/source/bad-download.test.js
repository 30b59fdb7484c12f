import { writeCache } from '../../../src/support/cache.ts';
import { project, toYaml } from '../../support/project.js';
import { archive, chartAt, failureOf, podsOf, serve } from './support.js';

const SOUND = archive(chartAt('db'));
const INDEX = toYaml({
  apiVersion: 'v1',
  entries: { db: [{ apiVersion: 'v2', name: 'db', version: '1.0.0', urls: ['db-1.0.0.tgz'] }] },
});

const environment = { ...process.env };
let repository, folder, answer;

beforeEach(async () => {
  repository = await serve(({ url }, response) => response.end(url.endsWith('.tgz') ? answer : INDEX));
  folder = project(chartAt('web', { dependencies: [{ name: 'db', version: '1.0.0', repository: repository.url }] }));
  process.env.ARCH_LINT_CACHE = folder.path('.cache');
});

afterEach(async () => {
  Object.assign(process.env, environment);
  await repository.close();
});

const check = async () => JSON.parse((await folder.run(['web', '-p', 'arm64', '--no-fixes', '--format=json'])).stdout);

test.each([
  ['an error page', '<html>Back soon</html>'],
  ['half an archive', SOUND.subarray(0, SOUND.length / 2)],
])('%s in place of a chart fails only until the repository recovers', async (_, bad) => {
  answer = bad;
  expect(failureOf(await check()).message).toContain(`what ${repository.url} sent`);
  answer = SOUND;
  expect(podsOf(await check())).toEqual(['db', 'web']);
});

test('a bad download that is already in the cache is replaced', async () => {
  writeCache('charts', JSON.stringify([repository.url, 'db', '1.0.0']), '<html>Back soon</html>');
  answer = SOUND;
  expect(podsOf(await check())).toEqual(['db', 'web']);
});
