import fc from 'fast-check';
import { formatPlatform, parsePlatform } from '../../../src/model/platform.ts';
import { canonicalName, parseReference } from '../../../src/model/image.ts';

const DIGEST = `sha256:${'a'.repeat(64)}`;
const SEEDED = { seed: 64, numRuns: 500 };

describe('image references', () => {
  test.each([
    ['nginx', 'docker.io/library/nginx:latest'],
    ['index.docker.io/nginx:1.27', 'docker.io/library/nginx:1.27'],
    ['bitnami/redis:7', 'docker.io/bitnami/redis:7'],
    ['myreg:5000', 'docker.io/library/myreg:5000'],
    ['myreg:5000/app', 'myreg:5000/app:latest'],
    ['localhost/app', 'localhost/app:latest'],
    ['Registry/app', 'Registry/app:latest'],
    ['Quay.IO/app', 'quay.io/app:latest'],
    ['quay.io/app:V1_a.b-c', 'quay.io/app:V1_a.b-c'],
    ['[::1]:5000/a__b/c---d', '[::1]:5000/a__b/c---d:latest'],
    [`nginx:1.27@${DIGEST}`, `docker.io/library/nginx@${DIGEST}`],
  ])('%s is %s', (text, name) => {
    expect(canonicalName(parseReference(text))).toBe(name);
  });

  test.each([
    '',
    ' nginx',
    'nginx\n',
    'Nginx',
    'nginx:',
    ':1',
    '/nginx',
    'a//b',
    'a___b',
    'nginx:1.0+build',
    'nginx:-rc',
    'nginx@sha256:abc',
    'https://example.com/app',
    'example.com/../app',
    'user@example.com/app',
    'a'.repeat(64),
    `nginx:${'1'.repeat(129)}`,
    `example.com/${'a'.repeat(256)}`,
  ])('%j is malformed', (text) => {
    expect(parseReference(text)).toBeUndefined();
  });

  test('any well-formed reference comes apart into the pieces that it was made of', () => {
    const pieces = fc.record({
      registry: fc.stringMatching(/^[a-z]{1,8}\.(com|test)(:[1-9]\d{0,3})?$/),
      path: fc.stringMatching(/^[a-z\d]{1,6}((\.|__?|-{1,3}|\/)[a-z\d]{1,6}){0,4}$/),
      tag: fc.stringMatching(/^\w[\w.-]{0,20}$/),
      digest: fc.constantFrom(undefined, DIGEST),
    });
    const comesApart = ({ registry, path, tag, digest }) => {
      const text = `${registry}/${path}:${tag}${digest ? `@${digest}` : ''}`;
      expect(parseReference(text)).toEqual({ registry, path, tag, digest });
    };
    fc.assert(fc.property(pieces, comesApart), SEEDED);
  });

  test('whatever is accepted has a canonical name that stands for itself', () => {
    const fragment = fc.constantFrom('a', 'b1', 'B', '/', '.', ':', '-', '_', '5000', 'docker.io/', `@${DIGEST}`);
    const accepted = fc
      .array(fragment, { maxLength: 6 })
      .map((fragments) => parseReference(fragments.join('')))
      .filter(Boolean);
    const standsForItself = (image) => {
      expect(canonicalName(parseReference(canonicalName(image)))).toBe(canonicalName(image));
    };
    fc.assert(fc.property(accepted, standsForItself), SEEDED);
  });
});

describe('platforms', () => {
  test.each([
    ['linux/x86_64', 'linux/amd64'],
    ['Linux/AMD64/v1', 'linux/amd64'],
    ['linux/amd64/v3', 'linux/amd64/v3'],
    ['linux/aarch64', 'linux/arm64'],
    ['linux/arm64/8', 'linux/arm64'],
    ['linux/arm64/v8.0', 'linux/arm64'],
    ['linux/arm', 'linux/arm/v7'],
    ['linux/arm/6', 'linux/arm/v6'],
    ['armhf', 'linux/arm/v7'],
    ['armel', 'linux/arm/v6'],
    ['arm/v5', 'linux/arm/v5'],
    ['i386', 'linux/386'],
    ['macos/arm64', 'darwin/arm64'],
    ['windows/amd64:10.0.20348.2582', 'windows/amd64:10.0.20348'],
  ])('%s is %s', (text, name) => {
    expect(formatPlatform(parsePlatform(text))).toBe(name);
    expect(parsePlatform(name)).toEqual(parsePlatform(text));
  });

  test.each([
    '',
    'linux',
    'linux/amd46',
    'unknown/unknown',
    'linux/arm/v7/x',
    'amd64/linux',
    'linux/amd64,linux/arm64',
  ])('%j is no platform', (text) => {
    expect(parsePlatform(text)).toBeUndefined();
  });
});
