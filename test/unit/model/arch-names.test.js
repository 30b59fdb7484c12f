import { parseArch } from '../../../src/config/profile/spelling.ts';
import { ARCH_NAME, archNamed, LABEL_MEANT, mentionsArch } from '../../../src/model/arch-names.ts';
import { parsePlatform } from '../../../src/model/platform.ts';

function inProfile(name) {
  try {
    return parseArch(name);
  } catch {
    return undefined;
  }
}

const inFile = (name) => (new RegExp(`^${ARCH_NAME}$`).test(name) ? archNamed(name) : undefined);

test.each([
  ['aarch64', 'arm64', 'arm64', 'arm64', 'arm64'],
  ['armel', 'arm', 'arm/v6', 'arm', 'arm'],
  ['x64', undefined, 'amd64', 'amd64', 'amd64'],
  ['x86', undefined, 'amd64', undefined, 'amd64'],
  ['linux64', undefined, undefined, 'amd64', undefined],
  ['graviton', undefined, undefined, undefined, 'arm64'],
  ['wasm', 'wasm', undefined, undefined, 'wasm'],
])('%s is %s in an image, %s in a profile, %s in a file name and %s in advice', (name, ...meanings) => {
  expect([parsePlatform(name)?.arch, inProfile(name), inFile(name), LABEL_MEANT[name]]).toEqual(meanings);
});

test.each([
  ['1.2-ARM64', true],
  ['arm32v7/nginx', true],
  ['marmelab/alarm', false],
  ['nginx64@sha256:a386f', false],
])('%s mentions an architecture: %s', (text, expected) => {
  expect(mentionsArch(text)).toBe(expected);
});
