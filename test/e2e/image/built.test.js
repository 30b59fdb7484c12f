import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { headlines } from '../../support/charts.js';
import { chartYaml, project, toYaml, workload } from '../../support/project.js';
import { elf, image, index, layer } from './support/content.js';
import { crane, push, startCraneRegistry } from './support/crane.js';

const OWN = 'example.com/own:2';
const build = (arch, binary = arch, more) =>
  image(`linux/${arch}`, { config: { Entrypoint: ['/app'], ...more }, layers: [layer({ app: elf(binary) })] });
const BOTH = index([build('amd64'), build('arm64')]);

let registry;
let count = 0;
beforeAll(async () => {
  registry = await startCraneRegistry();
});
afterAll(() => registry.stop());

/** A chart whose image is put together from a repository and a tag, as most are. */
function chartUsing(reference, more = {}, pod = {}) {
  const [, repository, tag] = /^(.*):([^:]*)$/.exec(reference);
  const template = toYaml(workload({ pod: { ...pod, containers: [{ image: 'IMAGE' }] } }));
  return project({
    'chart/Chart.yaml': chartYaml(),
    'chart/values.yaml': `image:\n  repository: ${repository}\n  tag: "${tag}"\n`,
    'chart/templates/app.yaml': template.replace('IMAGE', '"{{ .Values.image.repository }}:{{ .Values.image.tag }}"'),
    ...more,
  });
}

/** Has crane write the content as an OCI layout, or as `docker save` would. */
function save(folder, content, name, format = 'oci') {
  const reference = push(content, `${registry.host}/saved-${count++}:1`);
  crane(['pull', `--format=${format}`, ...(format === 'oci' ? ['--annotate-ref'] : []), reference, folder.path(name)]);
  return reference;
}

const onArm = (folder, ...args) => folder.check('chart', '--arch', 'arm64', ...args);

async function online(folder, ...args) {
  return JSON.parse((await folder.run(['chart', '--arch', 'arm64', '--format', 'json', '--no-cache', ...args])).stdout);
}

describe('--built', () => {
  test('advises --platform for an archive that lists a build which was never pulled', async () => {
    const folder = chartUsing(OWN);
    save(folder, BOTH, 'own');
    const blob = ({ digest }) => folder.path(`own/blobs/${digest.replace(':', '/')}`);
    const listedIn = (file) => JSON.parse(readFileSync(file)).manifests[0];
    rmSync(blob(listedIn(blob(listedIn(folder.path('own/index.json'))))));
    const { stderr } = await folder.run(['chart', '--arch', 'arm64', '--offline', '--built', `${OWN}=own`]);
    expect(stderr).toMatch(/linux\/amd64 that it does not hold.*docker save --platform/s);
  });

  test.each([
    ['a layout', 'oci', false],
    ['a layout in a tar', 'oci', true],
    ['the output of docker save', 'tarball', false],
    ['the output of an older docker save', 'legacy', false],
  ])('%s without arm64 is reported on the line that names the image', async (_, format, inTar) => {
    const folder = chartUsing(OWN);
    save(folder, build('amd64'), 'out', format);
    if (inTar) execFileSync('tar', ['-cf', 'out.tar', '-C', 'out', '.'], { cwd: folder.dir });
    const report = await onArm(folder, '--built', `${OWN}=out${inTar ? '.tar' : ''}`);
    expect(headlines(report)).toEqual(['image-platform-mismatch error app']);
    expect(folder.lineAt(report.findings[0].location)).toContain('repository: example.com/own');
    expect(report.images).toEqual([{ reference: OWN, platforms: ['linux/amd64'], origin: 'built' }]);
  });

  test('a layout with arm64 in a nested index passes, under its own name and ahead of the lock', async () => {
    const folder = project();
    const reference = save(folder, index([BOTH, image('unknown/unknown')]), 'out');
    const lock = { version: 1, images: { [reference]: { platforms: ['linux/amd64'] } } };
    const report = await onArm(
      chartUsing(reference, { 'arch-lint.lock.yaml': lock }),
      '--built',
      folder.path('out'),
      '--deep',
    );
    expect(report).toMatchObject({ findings: [], failures: [], images: [{ origin: 'built' }] });
  });

  test.each(['oci', 'tarball'])('--deep finds an x86 binary in the arm64 image (%s)', async (format) => {
    const folder = chartUsing(OWN);
    save(folder, build('arm64', 'amd64'), 'out', format);
    expect(headlines(await onArm(folder, '--built', `${OWN}=out`))).toEqual([]);
    const report = await onArm(folder, '--built', `${OWN}=out`, '--deep');
    expect(headlines(report)).toEqual(['image-binary-mismatch error app']);
    expect(folder.lineAt(report.findings[0].location)).toContain('repository: example.com/own');
  });

  test('one that matches no image fails the run', async () => {
    const folder = chartUsing('example.com/app:1');
    save(folder, BOTH, 'out');
    expect(await onArm(folder, '--built', 'out')).toMatchObject({
      summary: { exitCode: 2 },
      failures: [{ message: expect.stringContaining('out') }],
    });
  });

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, 700)],
    ['no archive', () => Buffer.from('hello\n')],
  ])('one that is %s is refused by name', async (_, damage) => {
    const folder = chartUsing(OWN);
    save(folder, build('amd64'), 'out.tar', 'tarball');
    folder.write({ 'out.tar': damage(readFileSync(folder.path('out.tar'))) });
    const { status, stderr } = await folder.run(['chart', '--offline', '--built', `${OWN}=out.tar`]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: out\.tar: [^\n]+\n$/)]);
  });

  test('the base, which never had this image, does not excuse its fault', async () => {
    const folder = chartUsing(OWN);
    folder.commitAll();
    save(folder, build('amd64'), 'out');
    expect(headlines(await onArm(folder, '--built', `${OWN}=out`, '--base', 'HEAD'))).toEqual([
      'image-platform-mismatch error app',
    ]);
  });

  test("gives the image's user to the rules", async () => {
    const folder = chartUsing(OWN, {}, { securityContext: { runAsNonRoot: true } });
    save(folder, build('arm64', 'arm64', { User: 'nginx' }), 'out');
    expect(headlines(await onArm(folder, '--built', `${OWN}=out`))).toEqual(['non-root-conflict error app']);
  });
});

describe('a declaration', () => {
  const declaring = (reference) =>
    chartUsing(reference, {
      '.arch-lint.yaml': `images:\n  - pattern: "${registry.host}/*"\n    platforms: [linux/amd64, linux/arm64]\n`,
    });

  test('that is false loses to the registry under --require-images, and is named', async () => {
    const folder = declaring(push(build('amd64'), `${registry.host}/claimed:1.0.0`));
    expect(await online(folder)).toMatchObject({ findings: [], images: [{ origin: 'declared' }] });
    const report = await online(folder, '--require-images');
    expect(headlines(report)).toEqual(['image-platform-mismatch error app']);
    expect(report.findings[0].related).toContainEqual(expect.objectContaining({ file: '.arch-lint.yaml', line: 3 }));
    expect(report.images).toMatchObject([{ origin: 'registry' }]);
  });

  test('of a tag that is not pushed yet is held against the newest release', async () => {
    push(BOTH, `${registry.host}/next:1.9.0`);
    push(build('amd64'), `${registry.host}/next:1.10.0`);
    const { findings } = await online(declaring(`${registry.host}/next:2.0.0`), '--require-images');
    expect(findings).toMatchObject([{ level: 'warning', message: expect.stringContaining('1.10.0') }]);
  });

  test.each(['text', 'markdown', 'junit', 'sarif', 'github'])('is marked in the %s report', async (format) => {
    const { stdout } = await declaring(`${registry.host}/absent:1`).run(['chart', '--offline', '--format', format]);
    expect(stdout).toMatch(/as declared|only declares/);
  });
});

describe("a third party's image without the arch", () => {
  test('gets the nearest later tag of its shape as an unsafe fix', async () => {
    const tagged = (tag, content) => push(content, `${registry.host}/vendor:${tag}`);
    for (const tag of ['1.1.0-alpine', '1.3.0', '1.10.0-alpine', '2.0.0-alpine']) tagged(tag, BOTH);
    tagged('1.3.0-alpine', build('amd64'));
    const folder = chartUsing(tagged('1.2.0-alpine', build('amd64')));
    const [{ fix }] = (await online(folder)).findings;
    expect(fix).toMatchObject({
      safe: false,
      edits: [{ file: 'chart/values.yaml', line: 3, text: '  tag: "1.10.0-alpine"' }],
    });
  });

  test('gets that tag in the empty value that would replace the appVersion', async () => {
    push(build('amd64'), `${registry.host}/created:1.0.0`);
    push(BOTH, `${registry.host}/created:1.1.0`);
    const folder = chartUsing(`${registry.host}/created:`, {
      'chart/Chart.yaml': chartYaml('demo', { appVersion: '1.0.0' }),
    });
    const template = 'chart/templates/app.yaml';
    folder.write({ [template]: folder.read(template).replace('image.tag', 'image.tag | default .Chart.AppVersion') });
    const [{ fix }] = (await online(folder)).findings;
    expect(fix.edits).toMatchObject([{ file: 'chart/values.yaml', line: 3, text: '  tag: "1.1.0"' }]);
  });

  test('gets no word of tags if none has it', async () => {
    const [finding] = (await online(chartUsing(push(build('amd64'), `${registry.host}/lone:1.0.0`)))).findings;
    expect([finding.fix, finding.message]).toEqual([undefined, expect.not.stringContaining('later')]);
  });
});

test('a built image is checked under --changed, though no file of its chart has changed', async () => {
  const folder = chartUsing(OWN);
  folder.commitAll();
  save(folder, build('amd64'), 'layout');
  const report = await onArm(folder, '--changed', 'HEAD', '--built', `${OWN}=layout`);
  expect(headlines(report)).toEqual(['image-platform-mismatch error app']);
});

describe('what a chart hands to an operator', () => {
  const operator = (env) =>
    project({
      'app.yaml': workload({
        pod: { containers: [{ env: Object.entries(env).map(([name, value]) => ({ name, value })) }] },
      }),
    });

  test('is one notice for the source, which points to spawnedPods', async () => {
    const { findings } = await operator({ RUNNER: 'example.com/runner:1.2', HELPER: 'example.com/helper:3' }).check(
      'app.yaml',
    );
    expect(findings).toMatchObject([
      { rule: 'unchecked-image', level: 'notice', message: expect.stringContaining('spawnedPods') },
    ]);
  });

  test('is read with the registry that another variable holds', async () => {
    const report = await operator({
      PRESET_REGISTRY_NAME: 'example.com',
      PRESET_IMAGE_NAME: 'x86',
      PRESET_IMAGE_TAG: '1',
    }).check('app.yaml', '--arch', 'arm64');
    expect(report.images).toContainEqual({
      reference: 'example.com/x86:1',
      platforms: ['linux/amd64'],
      origin: 'lock',
    });
  });
});
