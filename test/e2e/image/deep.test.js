import { randomBytes } from 'node:crypto';
import zlib from 'node:zlib';
import { project, workload } from '../../support/project.js';
import { elf, image, index, layer } from './support/content.js';
import { push, startCraneRegistry } from './support/crane.js';
import { resolver } from './support/resolver.js';
import { cuttingOff, holding, serve } from './support/servers.js';

const [X86, ARM] = [elf('amd64'), elf('arm64')];
const APP = { Entrypoint: ['/app'] };

const armImage = (layers, config = APP) =>
  image('linux/arm64', { config, layers: layers.map((files) => (files.digest ? files : layer(files))) });

async function inspect(content, { launch, handle = holding({ 'app:1': content }), ...options } = {}) {
  const { host, requests } = await serve(handle);
  const resolve = await resolver({ deep: true, arches: ['arm64'], ...options });
  const { executables, ...answer } = await resolve(`${host}/app:1`, launch);
  return { ...answer, found: executables.map(({ path, arch }) => `${path} ${arch}`), requests };
}

describe('finding the program', () => {
  test.each([
    ['by its path', [{ './app': X86 }], APP, ['/app amd64']],
    ['in Cmd', [{ app: X86 }], { Cmd: ['/app', 'serve'] }, ['/app amd64']],
    ['in the working folder', [{ 'srv/app': X86 }], { Cmd: ['./app'], WorkingDir: '/srv' }, ['/srv/app amd64']],
    ['on the default PATH', [{ 'usr/bin/app': X86 }], { Cmd: ['app'] }, ['/usr/bin/app amd64']],
    [
      "on the image's PATH, past a file that is not executable",
      [{ 'b/app': X86 }, { 'a/app': { content: ARM, mode: 0o644 }, 'c/app': ARM }],
      { Cmd: ['app'], Env: ['PATH=/a:/b:/c'] },
      ['/b/app amd64'],
    ],
    [
      'through linked files and folders',
      [{ 'opt/v2/app': X86, 'usr/bin/app': { symlink: '../../opt/v2/app' } }, { bin: { symlink: '/usr/bin' } }],
      { Cmd: ['/bin/app'] },
      ['/bin/app amd64'],
    ],
    [
      'through a link that climbs out of the root',
      [{ real: X86, app: { symlink: '../../real' } }],
      APP,
      ['/app amd64'],
    ],
    ['through a hard link', [{ real: X86, app: { hardlink: 'real' } }], APP, ['/app amd64']],
    ['through a shebang', [{ 'bin/sh': X86 }, { app: '#! /bin/sh -e\n' }], APP, ['/bin/sh amd64']],
    [
      'through env',
      [{ 'usr/bin/env': ARM, 'bin/node': X86, app: '#!/usr/bin/env -S A=1 node\n' }],
      APP,
      ['/usr/bin/env arm64', '/bin/node amd64'],
    ],
    ['in the upper of two layers', [{ app: X86 }, { app: ARM }], APP, ['/app arm64']],
    ['below an empty layer', [{ app: X86 }, {}], APP, ['/app amd64']],
    ['behind a sparse file', [{ lastlog: Buffer.alloc(2e7), app: X86 }], APP, ['/app amd64']],
    ['in an uncompressed layer', [layer({ app: X86 }, (tar) => tar)], APP, ['/app amd64']],
  ])('%s', async (_, layers, config, found) => {
    const answer = await inspect(armImage(layers, config));
    expect([answer.found, answer.reason]).toEqual([found, undefined]);
  });

  test.each([
    ['a whiteout', { 'usr/local/bin/.wh.app': '' }],
    ["its folder's whiteout", { 'usr/.wh.local': '' }],
    ['an opaque folder', { 'usr/local/.wh..wh..opq': '', 'usr/local/bin/': '' }],
    ['a folder that is deleted and made again', { 'usr/.wh.local': '', 'usr/local/bin/': '' }],
  ])('past one that %s hides', async (_, upper) => {
    const content = armImage([{ 'usr/local/bin/app': X86, 'bin/app': ARM }, upper], { Cmd: ['app'] });
    expect((await inspect(content)).found).toEqual(['/bin/app arm64']);
  });

  test.each([
    ['command replaces the entrypoint', APP, { command: '/tool' }, ['/tool arm64']],
    ['args replace Cmd', { Cmd: ['/app'] }, { args: '/tool' }, ['/tool arm64']],
    ['args do not replace the entrypoint', APP, { args: '/tool' }, ['/app amd64']],
    ['command may lie in a volume', APP, { command: '/scripts/run' }, []],
  ])("the pod's %s", async (_, config, launch, found) => {
    const answer = await inspect(armImage([{ app: X86, tool: ARM }], config), { launch });
    expect([answer.found, answer.reason]).toEqual([found, undefined]);
  });

  const zstd = zlib.zstdCompressSync ?? ((tar) => Buffer.concat([Buffer.from('28b52ffd', 'hex'), tar]));
  const SKIPPABLE_FRAME = Buffer.from('502a4d18020000000000', 'hex');

  test.each([
    ['one frame', zstd],
    ['several frames', (tar) => Buffer.concat([zstd(tar.subarray(0, 700)), zstd(tar.subarray(700)), SKIPPABLE_FRAME])],
  ])('a zstd layer of %s is read where Node can, and is explained where it cannot', async (_, compress) => {
    const expected = zlib.zstdCompressSync
      ? { found: ['/app amd64'] }
      : { reason: expect.stringMatching(/needs Node/) };
    const packed = layer({ padding: randomBytes(200_000), app: X86 }, compress);
    expect(await inspect(armImage([packed]))).toMatchObject(expected);
  });
});

describe('what cannot be read is said, and the platforms still stand', () => {
  const plain = layer({ app: X86 });
  const padded = (padding) => [{ padding, app: X86 }];

  test.each([
    ['a loop of links', [{ app: { symlink: 'app' } }], 'no ELF file'],
    ['a script that names itself', [{ app: '#!/app\n' }], 'no ELF file'],
    ['a damaged archive', [layer({ app: X86 }, (tar) => zlib.gzipSync(tar).fill(7, 12, 40))], 'not be unpacked'],
    ['a layer that is not the one named', [{ ...plain, bytes: layer({}).bytes }], 'match its digest'],
    ['a layer longer than its size', [{ ...plain, size: 10 }], 'larger than its manifest says'],
    ['a large download', padded(randomBytes(20_000)), '--limit deep-mib', ['deep-mib=0.01']],
    ['a layer that unpacks to far more', padded(Buffer.alloc(100_000)), '--limit deep-mib', ['deep-mib=0.01']],
    [
      'padding after the end of the archive',
      [layer({ app: X86 }, (tar) => zlib.gzipSync(Buffer.concat([tar, Buffer.alloc(100_000)])))],
      '--limit deep-mib',
      ['deep-mib=0.01'],
    ],
    ['too little time', [plain], '--limit deep-seconds', ['deep-seconds=0.0001']],
  ])('%s', async (...[, layers, reason, limits]) => {
    expect(await inspect(armImage(layers), { limits })).toMatchObject({
      status: 'known',
      platforms: ['linux/arm64'],
      found: [],
      reason: expect.stringContaining(reason),
    });
  });

  test('a layer that is cut off', async () => {
    const intact = holding({ 'app:1': armImage([plain]) });
    const handle = (request, response) =>
      (request.path.endsWith(plain.digest) ? cuttingOff : intact)(request, response);
    expect((await inspect(undefined, { handle })).reason).toMatch(/cut off/);
  });
});

describe('thrift', () => {
  test('lower layers, and builds that no node pulls, are not fetched', async () => {
    const base = layer({ 'bin/sh': ARM });
    const content = index([armImage([base, { app: ARM }]), 'linux/amd64']);
    const { found, requests } = await inspect(content);
    expect(found).toEqual(['/app arm64']);
    expect(requests.filter(({ path }) => path.includes(base.digest) || path.includes(content.parts[1].digest))).toEqual(
      [],
    );
  });

  test('what was read is cached by digest, under any tag', async () => {
    const content = index([armImage([{ app: X86 }])]);
    const { host, requests } = await serve(holding({ 'app:1': content, 'app:2': content }));
    const options = { deep: true, cache: true };
    const first = await (await resolver(options))(`${host}/app:1`);
    requests.length = 0;
    expect(await (await resolver(options))(`${host}/app:2`)).toEqual(first);
    expect(requests.map(({ path }) => path)).toEqual(['/v2/app/manifests/2']);
  });
});

test('in a real registry, only --deep catches an arm64 build that holds an x86 binary', async () => {
  const registry = await startCraneRegistry();
  try {
    const build = (platform, files) => image(platform, { config: APP, layers: [layer(files)] });
    const builds = (binary) =>
      index([build('linux/amd64', { app: X86 }), build('linux/arm64', { app: binary, sh: ARM })]);
    const wrong = push(builds(X86), `${registry.host}/app:wrong`);
    const containers = {
      wrong: { image: wrong },
      right: { image: push(builds(ARM), `${registry.host}/app:right`) },
      narrow: { image: push(builds(elf('arm')), `${registry.host}/app:narrow`) },
      shell: { image: wrong, command: ['/sh'] },
    };
    const objects = Object.entries(containers).map(([name, one]) => workload({ name, pod: { containers: [one] } }));
    const folder = project({ 'app.yaml': objects });
    const check = async (...flags) =>
      JSON.parse((await folder.run(['app.yaml', '--arch=amd64,arm64', '--format=json', ...flags])).stdout);

    expect((await check()).findings).toEqual([]);
    const { findings, placements } = await check('--deep');
    expect(findings).toMatchObject([{ rule: 'image-binary-mismatch', level: 'error', object: { name: 'wrong' } }]);
    expect(findings[0].message).toMatch(/linux\/arm64.*\/app in .* is compiled for amd64/);
    expect(placements.find(({ object }) => object.name === 'wrong').verdict).toBe('may-fail');
  } finally {
    registry.stop();
  }
});
