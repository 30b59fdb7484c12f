import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { editLock } from '../../../src/images/lock-writer.ts';
import { parseLock } from '../../../src/images/lock.ts';
import { chartYaml, project, toYaml, workload } from '../../support/project.js';
import { image, index } from './support/content.js';
import { crane, push, startCraneRegistry } from './support/crane.js';
import { lookUp, resolver } from './support/resolver.js';
import { holding, replying, serve } from './support/servers.js';

const LOCK = 'arch-lint.lock.yaml';
const DIGEST = `sha256:${'a'.repeat(64)}`;
const MULTI = index(['linux/arm64', 'linux/amd64']);

const using = (...images) => workload({ pod: { containers: images.map((reference) => ({ image: reference })) } });
const offline = (files) => ({ offline: true, files });

describe('reading', () => {
  test.each([
    ['docker.io/library/nginx:1.27', 'known'],
    [`nginx@${DIGEST}`, 'known'],
    ['nginx', 'unverified'],
    [`nginx:1.27@sha256:${'b'.repeat(64)}`, 'unverified'],
  ])('an entry for nginx:1.27 and its digest leaves %s %s', async (reference, status) => {
    const images = { 'nginx:1.27': { platforms: ['linux/arm64'], digest: DIGEST } };
    expect((await lookUp(reference, offline({ [LOCK]: { version: 1, images } }))).status).toBe(status);
  });

  test.each([
    ['images:\n  app:1:\n    platforms:\n      - linux/amd46\n', 4, /"linux\/amd46" is not a platform/],
    ['images:\n  app:1:\n    platform: [linux/amd64]\n', 3, /Did you mean "platforms"/],
    ['images:\n  app:1: {platforms: []}\n', 2, /at least one/],
    ['images:\n  app:1: {platforms: [arm64], digest: abc}\n', 2, /sha256/],
    ['images:\n  app:*: {platforms: [arm64]}\n', 2, /not an image reference/],
    ['images:\n  app: {platforms: [arm64]}\n  app:latest: {platforms: [amd64]}\n', 3, /same image as "app"/],
    ['images:\n  app: {platforms: [arm64]}\n  app: {platforms: [amd64]}\n', 3, /already set on line/],
    ['images:\n  app: {platforms: [arm64]}\nimages:\n  db: {platforms: [amd64]}\n', 3, /already set on line/],
    ['version: 2\n', 1, /version/],
  ])('%j is refused on line %d', async (text, line, message) => {
    await expect(resolver(offline({ [LOCK]: text }))).rejects.toMatchObject({
      location: { file: LOCK, line },
      message: expect.stringMatching(message),
    });
  });

  test('an attestation in a pasted list is passed over', async () => {
    const images = { 'app:1': { platforms: ['linux/amd64', 'unknown/unknown'] } };
    expect((await lookUp('app:1', offline({ [LOCK]: { images } }))).platforms).toEqual(['linux/amd64']);
  });

  test('a stored lock of version 1 opens whole, and is written back unchanged', () => {
    const text = readFileSync(new URL('samples/whole-v1.yaml', import.meta.url), 'utf8');
    const linux = (arch, variant) => ({ os: 'linux', arch, variant });
    const entries = [...parseLock(text, LOCK)].map(([name, { platforms, kind, digest }]) => [
      name,
      platforms,
      kind,
      digest,
    ]);
    expect(entries).toEqual([
      [`example.com/pinned@${DIGEST}`, [linux('amd64', 'v3')], 'manifest', DIGEST],
      ['example.com/unpushed:2', [linux('amd64'), linux('arm', 'v6'), linux('arm64')], undefined, undefined],
      ['localhost:5000/empty:latest', [], 'index', DIGEST],
      [
        'docker.io/library/nginx:1.27',
        [linux('arm', 'v7'), { os: 'windows', arch: 'amd64', osVersion: '10.0.20348' }],
        'index',
        DIGEST,
      ],
    ]);
    expect(editLock(text, LOCK, { resolved: new Map(), removed: [] })).toBe(text);
  });

  test('a lock that was named must exist', async () => {
    await expect(resolver({ images: 'absent.yaml' })).rejects.toMatchObject({ location: { file: 'absent.yaml' } });
  });

  test.each([
    ['ghcr.io/acme/*', 'ghcr.io/acme/team/web:1', true],
    ['ghcr.io/acme/*', 'ghcr.io/acme-other/web:1', false],
    ['ghcr.io/acme/web', 'ghcr.io/acme/web:1', true],
    ['ghcr.io/acme/web', 'ghcr.io/acme/webapp:1', false],
    ['acme/web:pr-*', 'docker.io/acme/web:pr-7', true],
    ['docker.io/library/nginx', 'nginx', true],
    ['*:0.0.0', 'quay.io/web:0.0.0', true],
    ['*:0.0.0', 'quay.io/web:0.0.01', false],
    ['web*web', 'web', false],
  ])("the config's pattern %s covers %s: %s", async (pattern, reference, isCovered) => {
    const config = { images: [{ pattern, platforms: ['linux/arm64'] }] };
    const { platforms } = await lookUp(reference, offline({ '.arch-lint.yaml': config }));
    expect(platforms).toEqual(isCovered ? ['linux/arm64'] : []);
  });

  test('the lock comes before the config', async () => {
    const config = { images: [{ pattern: '*', platforms: ['linux/s390x'] }] };
    const { platforms } = await lookUp('example.com/x86:1', offline({ '.arch-lint.yaml': config }));
    expect(platforms).toEqual(['linux/amd64']);
  });
});

describe('editing', () => {
  const listing = { platforms: [{ os: 'linux', arch: 'arm64' }], digest: DIGEST, kind: 'index' };
  const withEntry = (text) => editLock(text, LOCK, { resolved: new Map([['m:1', listing]]), removed: [] });

  test('comments travel with their entries', () => {
    const text =
      '# top\nversion: 1\nimages:\n  # on z\n  z:1: {platforms: [arm64]} # after z\n  # on a\n  a:1:\n    platforms: [amd64]\n';
    expect(withEntry(text)).toBe(
      '# top\nversion: 1\nimages:\n  # on a\n  a:1:\n    platforms: [amd64]\n' +
        `  m:1:\n    platforms: [linux/arm64]\n    digest: ${DIGEST}\n    resolved: index\n` +
        '  # on z\n  z:1: {platforms: [arm64]} # after z\n',
    );
  });

  test('an anchor is moved ahead of its aliases', () => {
    const edited = withEntry('images:\n  z:1: {platforms: &both [amd64, arm64]}\n  a:1: {platforms: *both}\n');
    const both = { platforms: ['amd64', 'arm64'] };
    expect(parse(edited).images).toMatchObject({ 'a:1': both, 'z:1': both });
  });

  test.each(['', '# mine\n', 'version: 1 # mine\n', 'images: # mine\n', 'images: {} # mine\n', '{"images": {}}'])(
    '%j gains the entry, keeps any comment, and is then stable',
    (text) => {
      const edited = withEntry(text);
      expect(Object.keys(parse(edited).images)).toEqual(['m:1']);
      expect(edited.includes('# mine')).toBe(text.includes('# mine'));
      expect(withEntry(edited)).toBe(edited);
    },
  );

  test('an entry that a merge left twice is refused', () => {
    expect(() => withEntry('images:\n  m:1: {platforms: [amd64]}\n  m:1: {platforms: [arm64]}\n')).toThrow(/twice/);
  });

  test('Windows line ends stay', () => {
    const edited = withEntry('version: 1\r\n');
    expect(Object.keys(parse(edited).images)).toEqual(['m:1']);
    expect(edited).toBe(withEntry('version: 1\n').replaceAll('\n', '\r\n'));
  });
});

describe('arch-lint lock', () => {
  const imagesIn = (folder) => parse(folder.read(LOCK)).images;

  test("records a real registry's answers for every scenario, sorted, and follows a tag that moves", async () => {
    const registry = await startCraneRegistry();
    try {
      const web = push(MULTI, `${registry.host}/web:1`);
      const probe = push(image('linux/amd64'), `${registry.host}/probe:1`);
      const folder = project({
        [LOCK]: undefined,
        'chart/Chart.yaml': chartYaml(),
        'chart/values.yaml': { image: web },
        'chart/ci/probe-values.yaml': { image: probe },
        'chart/templates/app.yaml': toYaml(using('IMAGE')).replace('IMAGE', '{{ .Values.image }}'),
      });
      expect(await folder.run(['lock'])).toEqual({
        status: 0,
        stdout: `Wrote ${LOCK}: 2 images looked up.\n`,
        stderr: '',
      });
      expect(Object.entries(imagesIn(folder))).toEqual([
        [probe, { platforms: ['linux/amd64'], digest: crane(['digest', probe]), resolved: 'manifest', user: '' }],
        [
          web,
          { platforms: ['linux/amd64', 'linux/arm64'], digest: crane(['digest', web]), resolved: 'index', user: '' },
        ],
      ]);
      expect((await folder.run(['lock'])).stdout).toMatch(/^No change/);

      push(index(['linux/s390x']), web);
      await folder.run(['lock']);
      expect(imagesIn(folder)[web].platforms).toEqual(['linux/s390x']);
      expect(readdirSync(folder.dir)).toEqual([LOCK, 'chart']);
    } finally {
      registry.stop();
    }
  });

  test('a locked check asks nothing, and still knows which failure to expect', async () => {
    const { host, requests } = await serve(holding({ 'app:1': image('linux/amd64') }));
    const folder = project({ 'app.yaml': using(`${host}/app:1`) });
    await folder.run(['lock', 'app.yaml', '--images', 'locks/new.yaml']);
    requests.length = 0;
    const { stdout } = await folder.run(['app.yaml', '--arch=arm64', '--no-cache', '--images', 'locks/new.yaml']);
    expect(stdout).toContain('the pull succeeds');
    expect(requests).toEqual([]);
  });

  test("leaves the user's entries and declared images alone, and prunes only its own, on request", async () => {
    const { host, requests } = await serve(holding({ 'mine:1': MULTI, 'app:1': MULTI }));
    const mine = { platforms: ['linux/s390x'], digest: DIGEST };
    const images = { [`${host}/mine:1`]: mine, 'unused:1': mine, 'old:1': { ...mine, resolved: 'index' } };
    const folder = project({
      [LOCK]: { images },
      '.arch-lint.yaml': { images: [{ pattern: `${host}/later`, platforms: ['linux/amd64'] }] },
      'app.yaml': using(`${host}/mine:1`, `${host}/later:1`, `${host}/app:1`),
    });
    await folder.run(['lock', 'app.yaml']);
    expect(imagesIn(folder)).toMatchObject(images);
    expect(requests.filter(({ path }) => !path.startsWith('/v2/app/'))).toEqual([]);

    await folder.run(['lock', 'app.yaml', 'absent.yaml', '--prune']);
    expect(imagesIn(folder)).toMatchObject(images);
    await folder.run(['lock', 'app.yaml', '--prune']);
    expect(Object.keys(imagesIn(folder))).toEqual([`${host}/app:1`, `${host}/mine:1`, 'unused:1']);
  });

  test('a failed lookup is exit 2, keeps its old entry, and does not stop the others', async () => {
    const [denying, healthy] = [await serve(replying(403)), await serve(holding({ 'app:1': MULTI }))];
    const old = { [`${denying.host}/app:1`]: { platforms: ['linux/amd64'], resolved: 'index' } };
    const folder = project({
      [LOCK]: { images: old },
      'app.yaml': using(`${denying.host}/app:1`, `${healthy.host}/app:1`),
    });
    const { status, stderr } = await folder.run(['lock', 'app.yaml']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*denied \(403\).*old entry stays/)]);
    expect(imagesIn(folder)).toMatchObject({ ...old, [`${healthy.host}/app:1`]: { digest: MULTI.digest } });
  });

  test.each([
    ['a missing tag is a warning', [], 0, /^warning: .*no such tag/],
    ['with --require-images it is an error', ['--require-images'], 2, /^error: .*no such tag/],
    ['--offline is refused', ['--offline'], 2, /Leave out --offline/],
    ['--shard is refused', ['--shard', '1/2'], 2, /Leave out --base, --changed and --shard/],
  ])('%s, and nothing is written', async (_, flags, status, stderr) => {
    const { host } = await serve(holding({}));
    const folder = project({ [LOCK]: undefined, 'app.yaml': using(`${host}/app:1`) });
    expect(await folder.run(['lock', 'app.yaml', ...flags])).toMatchObject({
      status,
      stderr: expect.stringMatching(stderr),
    });
    expect(existsSync(folder.path(LOCK))).toBe(false);
  });

  test('images that an operator starts later are locked too, and one that is denied is only a warning', async () => {
    const [denying, { host }] = [await serve(replying(403)), await serve(holding({ 'op:1': MULTI, 'db:1': MULTI }))];
    const env = [host, denying.host].map((at, number) => ({ name: `RELATED_IMAGE_${number}`, value: `${at}/db:1` }));
    const operator = workload({ pod: { containers: [{ image: `${host}/op:1`, env }] } });
    const folder = project({ [LOCK]: undefined, 'app.yaml': operator });
    expect(await folder.run(['lock', 'app.yaml'])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^warning/),
    });
    expect(Object.keys(imagesIn(folder))).toEqual([`${host}/db:1`, `${host}/op:1`]);
  });

  test('a malformed lock is not overwritten', async () => {
    const folder = project({ [LOCK]: 'images: [\n', 'app.yaml': { apiVersion: 'v1', kind: 'Secret' } });
    expect((await folder.run(['lock', 'app.yaml'])).status).toBe(2);
    expect(folder.read(LOCK)).toBe('images: [\n');
  });
});
