import { formatPlatform, parsePlatform } from '../../../src/model/platform.ts';
import { project, workload } from '../../support/project.js';
import { DOCKER_TYPES, image, index, OCI_TYPES } from './support/content.js';
import { crane, push, startCraneRegistry } from './support/crane.js';
import { lookUp, unverified } from './support/resolver.js';

const ASKED = ['linux/amd64', 'linux/arm64', 'linux/arm/v7', 'linux/s390x', 'windows/amd64'];
const attestation = {
  ...image('unknown/unknown'),
  annotations: { 'vnd.docker.reference.type': 'attestation-manifest' },
};

let registry;
beforeAll(async () => (registry = await startCraneRegistry()));
afterAll(() => registry.stop());

/** For a single manifest, crane gives its one config whichever platform is asked for. */
function platformsByCrane(reference) {
  const configs = ASKED.flatMap((platform) => {
    try {
      return JSON.parse(crane(['config', '--platform', platform, reference]));
    } catch {
      return [];
    }
  });
  const spell = (config) =>
    [[config.os, config.architecture, config.variant].filter(Boolean).join('/'), config['os.version']]
      .filter(Boolean)
      .join(':');
  return [...new Set(configs.map((config) => formatPlatform(parsePlatform(spell(config)))))].sort();
}

test.each([
  ['oci-index', index(['linux/amd64', 'linux/arm64/v8', 'linux/arm/v7']), 'index', 3],
  ['docker-list', index(['linux/s390x', 'linux/amd64'], DOCKER_TYPES), 'index', 2],
  ['with-windows', index(['linux/amd64', 'windows/amd64:10.0.20348.2582']), 'index', 2],
  ['attested', index(['linux/amd64', attestation]), 'index', 1],
  ['nested', index([index(['linux/amd64', 'linux/arm64'])]), 'index', 2],
  ['oci-manifest', image('linux/arm/v7'), 'manifest', 1],
  ['docker-manifest', image('linux/arm64', { types: DOCKER_TYPES }), 'manifest', 1],
])('%s has the platforms that crane finds', async (name, content, kind, count) => {
  const reference = push(content, `${registry.host}/team/${name}:1`);
  // crane looks only one index deep.
  const shown = name === 'nested' ? `${reference}@${content.parts[0].digest}` : reference;
  const answer = await lookUp(reference);
  expect(answer).toMatchObject({ status: 'known', kind, platforms: platformsByCrane(shown) });
  expect(answer.platforms).toHaveLength(count);
});

test('a digest decides, whatever the tag beside it says', async () => {
  const reference = push(index(['linux/amd64', 'linux/arm64']), `${registry.host}/pinned:1`);
  const whole = `${registry.host}/pinned:gone@${crane(['digest', reference])}`;
  const child = `${reference}@${crane(['digest', '--platform', 'linux/amd64', reference])}`;
  expect(await lookUp(whole)).toMatchObject({ kind: 'index', platforms: ['linux/amd64', 'linux/arm64'] });
  expect(await lookUp(child)).toMatchObject({ kind: 'manifest', platforms: ['linux/amd64'] });
});

test("an entry that names no platform is read from its image's config", async () => {
  const reference = push(index([{ ...image('linux/arm64'), platform: undefined }]), `${registry.host}/bare:1`);
  expect((await lookUp(reference)).platforms).toEqual(['linux/arm64']);
});

test('a chart is not taken for an image', async () => {
  const chart = image('linux/amd64', { types: { ...OCI_TYPES, config: 'application/vnd.cncf.helm.config.v1+json' } });
  expect(await lookUp(push(chart, `${registry.host}/chart:1`))).toMatchObject(unverified('not an image'));
});

test('a check says which failure each image would meet, and is milder about tags that come later', async () => {
  const images = {
    index: push(index(['linux/amd64', attestation]), `${registry.host}/shop:index`),
    single: push(image('linux/amd64'), `${registry.host}/shop:single`),
    typo: `${registry.host}/shop:singel`,
    later: `${registry.host}/shop:0.0.0`,
  };
  const objects = Object.entries(images).map(([name, image]) => workload({ name, pod: { containers: [{ image }] } }));
  const { stdout, stderr } = await project({ 'app.yaml': objects }).run(['app.yaml', '--arch=arm64', '--format=json']);
  const { findings } = JSON.parse(stdout);
  const about = Object.fromEntries(findings.map((finding) => [finding.object.name, finding]));

  expect(stderr).toBe('');
  expect(findings).toHaveLength(4);
  expect(about.index.message).toMatch(/no match for platform/);
  expect(about.index.message).not.toMatch(/exec format error/);
  expect(about.single.message).toMatch(/exec format error/);
  expect(about.single.message).not.toMatch(/no match for platform/);
  expect(about.typo).toMatchObject({ rule: 'image-not-found', level: 'warning' });
  expect(about.later).toMatchObject({ rule: 'image-not-found', level: 'notice' });
});
