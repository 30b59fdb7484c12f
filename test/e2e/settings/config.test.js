import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { resolveSettings } from '../../../src/config/resolve.ts';
import { ARM_CLUSTER, headlines, PINNED, podChart } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { project, workload, X86_IMAGE } from '../../support/project.js';
import { PROJECT } from '../../support/tools.js';

const OBJECTS = [
  workload({ name: 'pinned', pod: PINNED }),
  workload({ kind: 'Job', name: 'legacy', pod: { containers: [{ image: X86_IMAGE }] } }),
];
const BOTH = ['arch-mismatch error pinned', 'image-platform-mismatch error legacy'];

function checkWith(config, files, options) {
  const folder = project({
    'app.yaml': OBJECTS,
    'pi.yaml': ARM_CLUSTER,
    '.arch-lint.yaml': { profiles: ['pi.yaml'], sources: ['app.yaml'], ...config },
    ...files,
  });
  return check({ cwd: folder.dir, offline: true, fixes: false, ...options });
}

describe('what is checked', () => {
  test('the config names profiles and sources, and options win over it', async () => {
    expect(headlines(await checkWith({}))).toEqual(BOTH);
    expect(await checkWith({}, {}, { arches: ['amd64'] })).toMatchObject({ profiles: ['custom'], findings: [] });
  });

  test('a finding lists the named scenarios that have it', async () => {
    const scenarios = [
      { name: 'plain' },
      { name: 'pinned', values: 'pin.yaml' },
      { name: 'pinned-too', values: ['pin.yaml'], set: ['unused=1'] },
      { name: 'elsewhere', namespace: 'shop' },
    ];
    const report = await checkWith(
      { sources: [{ path: 'chart', scenarios }] },
      { ...podChart('chart'), 'pin.yaml': PINNED },
    );
    expect(report.findings).toMatchObject([{ rule: 'arch-mismatch', scenarios: ['pinned', 'pinned-too'] }]);
    expect(report.placements.map(({ object }) => object.namespace)).toEqual(['default', 'default', 'default', 'shop']);
  });

  test('excluded paths are passed over', async () => {
    const report = await checkWith(
      { sources: ['.'], exclude: ['old/'] },
      { ...podChart('old/a', PINNED), ...podChart('b') },
    );
    expect(report.sources.map(({ name }) => name)).toEqual(['b', 'app.yaml']);
  });
});

describe('levels', () => {
  test('a rule can be lowered or turned off', async () => {
    const report = await checkWith({ rules: { 'arch-mismatch': 'warning', 'image-platform-mismatch': 'off' } });
    expect([headlines(report), report.summary.exitCode]).toEqual([['arch-mismatch warning pinned'], 0]);
  });

  test('an unquoted off is off, not false', async () => {
    const text = 'profiles: pi.yaml\nsources: [app.yaml]\nrules:\n  arch-mismatch: off\n';
    expect(headlines(await checkWith({}, { '.arch-lint.yaml': text }))).toEqual([BOTH[1]]);
  });

  test.each([
    [undefined, ['arch-mismatch warning probe']],
    ['error', ['arch-mismatch error probe']],
    ['skip', []],
  ])('with tests: %s, a test hook gives %j', async (tests, expected) => {
    const hook = workload({
      kind: 'Pod',
      name: 'probe',
      metadata: { annotations: { 'helm.sh/hook': 'test' } },
      pod: PINNED,
    });
    const report = await checkWith({ tests }, { 'app.yaml': hook });
    expect(headlines(report)).toEqual(expected);
    expect(report.findings.map(({ message }) => message)).toEqual(
      expected.map(() => expect.stringContaining('helm test')),
    );
    expect(report.placements).toMatchObject([{ object: { name: 'probe' }, verdict: 'unschedulable' }]);
  });

  test.each([
    ['error', 0],
    ['warning', 1],
    ['never', 0],
  ])('with failOn: %s, an unverified image exits %i', async (failOn, exitCode) => {
    const files = { 'app.yaml': workload({ pod: { containers: [{ image: 'example.com/unknown:1' }] } }) };
    expect((await checkWith({ failOn }, files)).summary).toMatchObject({ exitCode, images: 1, unverifiedImages: 1 });
    expect((await checkWith({ failOn }, files, { requireImages: true })).summary.exitCode).toBe(2);
  });
});

describe('ignores', () => {
  test.each([
    [{ rule: 'arch-mismatch' }, [BOTH[1]]],
    [{ workload: 'pin*' }, [BOTH[1]]],
    [{ workload: 'Job/legacy' }, [BOTH[0]]],
    [{ image: 'example.com/x86' }, [BOTH[0]]],
    [{ image: 'example.com/x86:*' }, [BOTH[0]]],
    [{ profile: 'pi' }, []],
    [{ source: 'app.*', expires: '2999-01-01' }, []],
  ])('%j leaves %j, and counts the rest', async (entry, left) => {
    const report = await checkWith({ ignore: [{ ...entry, reason: 'known' }] });
    expect(headlines(report)).toEqual(left);
    expect(report.ignored.map(({ reason }) => reason)).toEqual(Array(2 - left.length).fill('known'));
    expect(report.notes).toEqual([]);
  });

  test.each([
    [{ rule: 'arch-mismatch', workload: 'legacy' }, /Unused ignore/],
    [{ rule: 'arch-mismatch', source: 'other' }, /Unused ignore/],
    [{ rule: 'arch-mismatch', expires: '2020-01-01' }, /expired on 2020-01-01/],
  ])('%j hides nothing, and is reported on its line', async (entry, message) => {
    const report = await checkWith({ ignore: [{ ...entry, reason: 'known' }] });
    expect(headlines(report)).toEqual(BOTH);
    expect(report.notes).toEqual([
      { message: expect.stringMatching(message), location: { file: '.arch-lint.yaml', line: 6 } },
    ]);
  });

  test('an annotation hides the rules that it names, and one that it names in vain is reported', async () => {
    const annotations = {
      'arch-lint.io/ignore': 'arch-mismatch, untolerated-taint',
      'arch-lint.io/ignore-reason': 'x86 shops only',
    };
    const report = await checkWith({}, { 'app.yaml': workload({ metadata: { annotations }, pod: PINNED }) });
    expect(report).toMatchObject({ findings: [], ignored: [{ rule: 'arch-mismatch', reason: 'x86 shops only' }] });
    expect(report.notes).toMatchObject([{ message: expect.stringContaining('untolerated-taint') }]);
  });
});

describe('mistakes', () => {
  test.each([
    ['version: 1\nprofile: [amd64]\n', 2, /Did you mean "profiles"/],
    ['profiles:\n  - amd64\n  - rasberry-pi\n', 3, /Did you mean "raspberry-pi"/],
    ['rules:\n  arch-missmatch: warning\n', 2, /Did you mean "arch-mismatch"/],
    ['rules:\n  arch-mismatch: warn\n', 2, /Did you mean "warning"/],
    ['ignore:\n  - rule: arch-mismatch\n', 2, /"reason" is missing/],
    ['ignore:\n  - reason: all\n', 2, /would hide everything/],
    ['ignore:\n  - rule: arch-mismatch\n    reason: soon\n    expires: 31/12/2027\n', 4, /date such as/],
    ['sources:\n  - absent\n', 2, /does not exist/],
    [
      'sources:\n  - path: .\n    scenarios:\n      - name: a\n        values: [../outside.yaml]\n',
      5,
      /outside the repository/,
    ],
    ['sources:\n  - path: .\n    scenarios:\n      - name: a\n      - name: a\n', 5, /Rename one/],
    ['policies: [../rules]\n', 1, /outside the repository/],
    ['limits: {render-seconds: 9999}\n', 1, /Unknown key "limits"/],
    ['profiles: [amd64]\nprofiles: [arm64]\n', 2, /already set on line 1/],
    ['version: 2\n', 1, /Upgrade arch-lint/],
  ])('%j is refused on line %i', async (text, line, message) => {
    const refusal = { location: { file: '.arch-lint.yaml', line }, message: expect.stringMatching(message) };
    await expect(checkWith({}, { '.arch-lint.yaml': text })).rejects.toMatchObject(refusal);
  });

  test('a config that is a link out of the repository is not read', async () => {
    const folder = project();
    symlinkSync(project({ 'secret.yaml': 'token: hidden' }).path('secret.yaml'), folder.path('.arch-lint.yaml'));
    await expect(check({ cwd: folder.dir, offline: true })).rejects.toThrow(/leads outside the repository/);
  });
});

describe('a config that uses all of version 1', () => {
  const sample = path.join(PROJECT, 'test/e2e/settings/config-v1.yaml');

  test('opens whole', async () => {
    const folder = project({ ...podChart('charts/web'), 'prod.yaml': {}, 'pi.yaml': ARM_CLUSTER, 'downloads.yml': {} });
    cpSync(sample, folder.path('.arch-lint.yaml'));
    cpSync(path.join(PROJECT, 'examples/policies'), folder.path('policies'), { recursive: true });
    expect(await resolveSettings({ cwd: folder.dir })).toMatchObject({
      profiles: [{ name: 'amd64' }, { name: 'pi' }],
      paths: [folder.path('charts'), folder.path('charts/web')],
      configuredSources: [
        { scenarios: [] },
        {
          scenarios: [
            {
              name: 'prod',
              valueFiles: [folder.path('prod.yaml')],
              set: ['a=1'],
              setString: ['b=2'],
              namespace: 'shop',
              releaseName: 'web',
            },
          ],
        },
      ],
      exclude: { patterns: ['charts/old'] },
      levels: { 'needs-scale-up': 'notice', 'stateful-on-spot': 'off' },
      ignores: [
        {
          rule: 'arch-mismatch',
          workload: 'Job/*',
          image: 'example.com/*',
          profile: 'pi',
          source: 'charts/*',
          reason: 'Accepted',
        },
      ],
      tests: 'skip',
      failOn: 'warning',
      policies: [{ name: 'policies' }],
      archTables: [folder.path('downloads.yml')],
      requireImages: true,
      images: {
        lockFile: folder.path('arch-lint.lock.yaml'),
        declared: [{ pattern: 'example.com/next:*', platforms: [{ os: 'linux', arch: 'arm64' }] }],
        mirrors: { 'example.com': ['mirror.example.com'] },
      },
    });
  });

  test('is valid by the JSON Schema, which refuses a misspelt key', () => {
    const schema = JSON.parse(readFileSync(path.join(PROJECT, 'schemas/config.schema.json'), 'utf8'));
    const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
    const config = parse(readFileSync(sample, 'utf8'));
    expect([validate(config), validate.errors]).toEqual([true, null]);
    expect(validate({ ...config, ignores: [] })).toBe(false);
  });
});

test.each([
  ['a profile', { profiles: ['.git/own.yaml'] }],
  ['values', { sources: [{ path: '.', scenarios: [{ name: 'a', values: '.git/own.yaml' }] }] }],
  ['a lock', { imageLock: '.git/own.yaml' }],
])("the config cannot take %s from git's own files", async (_, config) => {
  const folder = project({ '.git/own.yaml': 'hunter2: 1\n', '.arch-lint.yaml': config });
  await expect(check({ cwd: folder.dir, offline: true })).rejects.toThrow(
    /^\.git\/own\.yaml leads into git's own files/,
  );
});

test('of two configs the first is read, and a note names the other', async () => {
  const configs = { '.arch-lint.yaml': { profiles: ['arm64'] }, '.arch-lint.yml': { profiles: ['amd64'] } };
  expect(await check({ cwd: project(configs).dir, offline: true })).toMatchObject({
    profiles: ['arm64'],
    notes: [{ location: { file: '.arch-lint.yml' }, message: expect.stringContaining('ignored') }],
  });
});
