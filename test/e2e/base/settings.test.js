import { ARM_CLUSTER, headlines, PINNED, podChart } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { project, X86_IMAGE } from '../../support/project.js';

const CONFIG = '.arch-lint.yaml';
const OURS = { image: 'example.com/ours:1' };
const X86_CLUSTER = { name: 'x86', pools: [{ name: 'x86', arch: 'amd64' }] };
const config = (more) => ({ [CONFIG]: { profiles: ['pi.yaml'], ...more } });
const declaring = (...platforms) => ({ images: [{ pattern: 'example.com/ours', platforms }] });
const [BOTH, X86] = [declaring('linux/amd64', 'linux/arm64'), declaring('linux/amd64')];
const scenario = (own) => ({ sources: [{ path: 'web', scenarios: [{ name: 'a', ...own }] }] });

function changed(before, after) {
  const folder = project({ 'pi.yaml': ARM_CLUSTER, ...podChart('web'), ...config(), ...before });
  folder.commitAll();
  return folder.write(after);
}

const since = ({ dir }, options) => check({ cwd: dir, base: 'HEAD', offline: true, fixes: false, ...options });

const widget = {
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name: 'widget' },
  spec: { pod: { ...PINNED, containers: [{ name: 'a', image: 'example.com/app:1' }] } },
};

test.each([
  ['images', { 'web/values.yaml': OURS, ...config(BOTH) }, config(X86), 'image-platform-mismatch error web'],
  ['a first scenario', {}, config(scenario({ set: `image=${X86_IMAGE}` })), 'image-platform-mismatch error web'],
  [
    'workloadKinds',
    { 'web/templates/widget.yaml': widget },
    config({ workloadKinds: [{ group: 'example.com', kind: 'Widget', podSpec: 'spec.pod' }] }),
    'arch-mismatch error widget',
  ],
  [
    'profiles',
    { 'web/values.yaml': PINNED, 'x86.yaml': X86_CLUSTER, ...config({ profiles: ['x86.yaml'] }) },
    config(),
    'arch-mismatch error web',
  ],
  [
    'imageLock',
    { 'other.yaml': { images: { 'example.com/app:1': { platforms: ['linux/amd64'] } } } },
    config({ imageLock: 'other.yaml' }),
    'image-platform-mismatch error web',
  ],
  [
    'images, beside values that git ignores',
    { '.gitignore': 'made.yaml\n', 'made.yaml': OURS, ...config({ ...BOTH, ...scenario({ values: 'made.yaml' }) }) },
    config({ ...X86, ...scenario({ values: 'made.yaml' }) }),
    'image-platform-mismatch error web',
  ],
  [
    'images, in a config that is renamed',
    { 'web/values.yaml': OURS, [CONFIG]: undefined, '.arch-lint.yml': config(BOTH)[CONFIG] },
    config(X86),
    'image-platform-mismatch error web',
  ],
])("what a change to the config's %s breaks is new", async (_, before, after, headline) => {
  const report = await since(changed(before, after));
  expect(headlines(report)).toEqual([headline]);
  expect(JSON.stringify(report.notes)).not.toContain('every finding');
});

test('a level that is raised makes no old finding new', async () => {
  const before = { 'web/values.yaml': PINNED, ...config({ rules: { 'arch-mismatch': 'off' } }) };
  expect(await since(changed(before, config()))).toMatchObject({ findings: [], summary: { preexisting: 1 } });
});

test('values outside the repository are the same on both sides', async () => {
  const outside = project({ 'prod.yaml': PINNED }).dir.split('/').at(-1);
  const report = await since(changed({}, {}), { values: [`../${outside}/prod.yaml`] });
  expect(report).toMatchObject({ findings: [], summary: { preexisting: 1 } });
});

test('a base whose config cannot be used excuses nothing, and a note says so', async () => {
  const report = await since(changed({ 'web/values.yaml': PINNED, ...config({ failon: 'error' }) }, config()));
  expect(headlines(report)).toEqual(['arch-mismatch error web']);
  expect(report.notes).toEqual([{ message: expect.stringMatching(/base's \.arch-lint\.yaml.*"failon"/) }]);
});

test('a checkout that git cannot read is not blamed on a missing base', async () => {
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const { stdout } = await changed({}, {}).run(['--base', 'HEAD', '--offline'], { env });
  expect(stdout).toMatch(/Git cannot read this checkout.*safe\.directory/);
});
