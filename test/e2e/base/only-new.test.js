import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { ARM_CLUSTER, headlines, PINNED, podChart, podTemplate } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { APP_IMAGE, chartYaml, lock, project, workload, X86_IMAGE } from '../../support/project.js';

const BROKEN = '{{ fail "needs a licence" }}\n';

function repository(files) {
  const folder = project({ 'pi.yaml': ARM_CLUSTER, ...files });
  folder.commitAll();
  return folder;
}

async function since(folder, options) {
  const usual = { cwd: folder.dir, profiles: ['pi.yaml'], base: 'HEAD', offline: true, fixes: false };
  const report = await check({ ...usual, ...options });
  // These charts hold bare Pods, which take hardly any update.
  return { ...report, findings: report.findings.filter(({ rule }) => rule !== 'immutable-field') };
}

test('a values edit that breaks an untouched template is new; an old finding is only counted', async () => {
  const folder = repository({ ...podChart('old', PINNED, 'old'), ...podChart('web') }).write({
    'web/values.yaml': PINNED,
  });
  const before = folder.git('status', '--porcelain', '--ignored');
  const report = await since(folder);
  expect(headlines(report)).toEqual(['arch-mismatch error web']);
  expect(report.summary).toMatchObject({ preexisting: 1, exitCode: 1 });
  expect(report.changes).toMatchObject([
    { source: 'web', profile: 'pi', object: { name: 'web' }, before: 'fits', after: 'unschedulable' },
  ]);
  expect(folder.git('status', '--porcelain', '--ignored')).toBe(before);
});

test.each([
  ['moved lines', 'web', { 'web/templates/pod.yaml': `# one\n# two\n${podTemplate()}` }],
  ['a renamed template', 'web', { 'web/templates/pod.yaml': '', 'web/templates/web.yaml': podTemplate() }],
  ['a random name', 'job-{{ randAlpha 8 | lower }}', { 'web/templates/extra.yaml': '# nothing\n' }],
  [
    'a versioned name',
    'job-{{ .Chart.Version | replace "." "-" }}',
    { 'web/Chart.yaml': { apiVersion: 'v2', name: 'demo', version: '1.10.0-rc.1' } },
  ],
  ['a UUID', 'job-{{ uuidv4 }}', { 'web/templates/extra.yaml': '# nothing\n' }],
  ['a major version', 'job-{{ .Values.api | default "v1" }}', { 'web/values.yaml': { ...PINNED, api: 'v2' } }],
  ['a first checksum', 'web{{ .Chart.Name }}', { 'web/templates/extra.yaml': '# {{ sha256sum "a" }}\n' }],
  ['a hashed name', 'job-{{ toJson .Values | sha256sum | trunc 10 }}', { 'web/values.yaml': { ...PINNED, other: 1 } }],
])('an old finding stays old across %s', async (_, name, edit) => {
  const report = await since(repository(podChart('web', PINNED, name)).write(edit), { cache: false });
  expect(report).toMatchObject({ findings: [], changes: [], summary: { preexisting: 1, exitCode: 0 } });
});

test.each([
  ['a search finds', undefined],
  ['the run names', ['charts']],
])('an old finding stays old when a chart that %s moves', async (_, paths) => {
  const folder = repository({ ...podChart('web', PINNED), 'charts/.keep': '' });
  renameSync(folder.path('web'), folder.path('charts/web'));
  const report = await since(folder, { paths });
  expect(report).toMatchObject({ findings: [], changes: [], summary: { preexisting: 1 } });
  expect(report.sources).toMatchObject([{ name: 'charts/web', upgrade: { compared: true } }]);
});

test('an old finding stays old when its manifest is renamed', async () => {
  const folder = repository({ 'a.yaml': workload({ pod: PINNED }) });
  renameSync(folder.path('a.yaml'), folder.path('b.yaml'));
  expect(await since(folder)).toMatchObject({ findings: [], changes: [], summary: { preexisting: 1 } });
});

test('a second object with the same fault is new, though its name differs only by a number', async () => {
  const pods = ['web-1', 'web-2'].map((name) => workload({ name, pod: PINNED }));
  const folder = repository({ 'app.yaml': pods.slice(1) }).write({ 'app.yaml': pods });
  expect(headlines(await since(folder, { paths: ['app.yaml'] }))).toEqual(['arch-mismatch error web-1']);
});

test('of two versioned names, the one that the base lacks is new, wherever it stands', async () => {
  const pods = ['web-v1', 'web-v2'].map((name) => workload({ name, pod: PINNED }));
  const folder = repository({ 'app.yaml': pods.slice(1) }).write({ 'app.yaml': pods });
  const report = await since(folder, { paths: ['app.yaml'] });
  expect(headlines(report)).toEqual(['arch-mismatch error web-v1']);
  expect(report.changes).toMatchObject([{ object: { name: 'web-v1' }, after: 'unschedulable' }]);
});

describe('where one line gives two containers an image with no build for the cluster', () => {
  const chart = (containers) => ({
    'web/Chart.yaml': chartYaml(),
    'web/values.yaml': { image: X86_IMAGE },
    'web/templates/pod.yaml': `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
${containers.map((name) => `    - name: ${name}\n      image: {{ .Values.image }}\n`).join('')}`,
  });

  test('removing one leaves the other old', async () => {
    expect((await since(repository(chart(['a', 'b'])).write(chart(['a'])))).findings).toEqual([]);
  });

  test('adding the second is new', async () => {
    const report = await since(repository(chart(['a'])).write(chart(['a', 'b'])));
    expect(headlines(report)).toEqual(['image-platform-mismatch error web']);
  });
});

test('a fault that one scenario had is new once it reaches another', async () => {
  const files = { ...podChart('web'), 'web/ci/prod-values.yaml': {}, 'web/ci/x86-values.yaml': PINNED };
  const report = await since(repository(files).write({ 'web/ci/prod-values.yaml': PINNED }));
  expect(report.findings).toMatchObject([{ scenarios: ['ci/prod-values.yaml', 'ci/x86-values.yaml'] }]);
});

test('a scenario that only repeats an old fault is not new', async () => {
  const report = await since(repository(podChart('web', PINNED)).write({ 'web/ci/more-values.yaml': { a: 1 } }));
  expect(report.findings).toEqual([]);
});

test('a dependency that was built before the check, and that git ignores, serves the base too', async () => {
  const dependencies = [{ name: 'demo', version: '1.0.0', repository: 'https://charts.example.com' }];
  const folder = repository({ '.gitignore': '*.tgz\n', 'web/Chart.yaml': chartYaml('web', { dependencies }) });
  const dependency = project(podChart('demo', PINNED, 'primary'));
  folder.write({ 'web/charts/demo-1.0.0.tgz': execFileSync('tar', ['-cz', 'demo'], { cwd: dependency.dir }) });
  const { findings } = await since(folder, { base: undefined });
  expect(await since(folder)).toMatchObject({ findings: [], notes: [], summary: { preexisting: 1 } });

  folder.write({ 'web/values.yaml': { primary: {} } });
  expect((await since(folder, { base: undefined })).findings).toMatchObject([{ fingerprint: findings[0].fingerprint }]);
});

test.each([
  [
    'the profile',
    { 'pi.yaml': { ...ARM_CLUSTER, pools: [{ name: 'pi', arch: 'arm64', taints: ['a=b:NoSchedule'] }] } },
    {},
    'untolerated-taint',
  ],
  ['the lock', { 'arch-lint.lock.yaml': lock({ [APP_IMAGE]: ['linux/amd64'] }) }, {}, 'image-platform-mismatch'],
  ['a -f file', { 'prod.yaml': PINNED }, { values: ['prod.yaml'] }, 'arch-mismatch'],
  ['a new -f file', { 'new.yaml': PINNED }, { values: ['new.yaml'] }, 'arch-mismatch'],
  ['a new chart', podChart('other', PINNED), {}, 'arch-mismatch'],
  [
    'a new scenario',
    {
      '.arch-lint.yaml': { sources: [{ path: 'web', scenarios: [{ name: 'a', values: 'new.yaml' }] }] },
      'new.yaml': PINNED,
    },
    {},
    'arch-mismatch',
  ],
])('what %s breaks is new', async (_, edit, options, rule) => {
  const folder = repository({ ...podChart('web'), 'prod.yaml': {} }).write(edit);
  folder.git('add', '--all');
  expect((await since(folder, options)).findings).toMatchObject([{ rule }]);
});

test('adopting arch-lint, with a new config and profile, blocks on nothing old', async () => {
  const folder = repository(podChart('web', PINNED));
  folder.write({ '.arch-lint.yaml': { profiles: ['new.yaml'] }, 'new.yaml': { ...ARM_CLUSTER, name: 'new' } });
  folder.git('add', '-A');
  expect(await since(folder, { profiles: [] })).toMatchObject({
    profiles: ['new'],
    findings: [],
    summary: { preexisting: 1 },
  });
});

test('it works from a subfolder, and on files that git archive would drop', async () => {
  const folder = repository({ ...podChart('deploy/web', PINNED), '.gitattributes': 'deploy export-ignore\n' });
  const report = await since(folder, {
    cwd: folder.path('deploy'),
    profiles: ['../pi.yaml'],
    images: '../arch-lint.lock.yaml',
  });
  expect(report).toMatchObject({ findings: [], summary: { preexisting: 1 } });
});

describe('a chart that does not render', () => {
  const files = { ...podChart('web'), ...podChart('db'), 'db/templates/a.yaml': BROKEN };

  test('is not checked, and no failure, if it is unchanged and failed at the base too', async () => {
    const report = await since(repository(files));
    expect(report).toMatchObject({
      failures: [],
      sources: [{ name: 'db', checked: false }, { checked: true }],
      summary: { exitCode: 0 },
    });
    expect(report.notes).toMatchObject([{ source: 'db', message: expect.stringContaining('needs a licence') }]);
  });

  test("is unchanged though its files were touched, and git's index is left alone", async () => {
    const folder = repository(files);
    utimesSync(folder.path('db/values.yaml'), 1, 1);
    const index = readFileSync(folder.path('.git/index'));
    expect((await since(folder)).summary.exitCode).toBe(0);
    expect(readFileSync(folder.path('.git/index')).equals(index)).toBe(true);
  });

  test('is a failure once its scenario is edited', async () => {
    const config = (set) => ({ '.arch-lint.yaml': { sources: [{ path: 'db', scenarios: [{ name: 'a', set }] }] } });
    expect((await since(repository({ ...files, ...config([]) }).write(config(['a=1'])))).summary.exitCode).toBe(2);
  });

  test('is a failure once it is edited', async () => {
    expect((await since(repository(files).write({ 'db/values.yaml': { a: 1 } }))).summary.exitCode).toBe(2);
  });

  test('has all its findings reported once it is mended', async () => {
    const folder = repository({ ...files, 'db/values.yaml': PINNED });
    rmSync(folder.path('db/templates/a.yaml'));
    const notes = ['was not compared', 'older findings'].map((words) => ({ message: expect.stringContaining(words) }));
    expect(await since(folder)).toMatchObject({ findings: [{ source: 'db' }], notes, changes: [] });
  });
});

test('an unchanged kustomization that fails on both sides is no failure', async () => {
  const report = await since(repository({ 'app/kustomization.yaml': { resources: ['gone.yaml'] } }));
  expect(report).toMatchObject({ sources: [{ name: 'app', checked: false }], summary: { exitCode: 0 } });
});

test.each([
  ['a values file that is not there', { values: ['gone.yaml'] }],
  ['a malformed --set', { set: ['a'] }],
  ['a policy that fails', { policies: ['rules'] }],
])('%s is exit 2, though it fails the base too', async (_, options) => {
  const policy = '# METADATA\n# custom: {level: error}\npackage archlint.rules.team.mine\nfindings contains 1\n';
  const report = await since(repository({ ...podChart('web'), 'rules/mine.rego': policy }), options);
  expect(report).toMatchObject({ failures: [{ source: 'web' }], summary: { exitCode: 2 } });
});

test.each(['no-such-branch', '--output=x'])(
  'with the base %s, which cannot be had, everything is reported',
  async (base) => {
    const report = await since(repository(podChart('web', PINNED)), { base });
    expect(headlines(report)).toEqual(['arch-mismatch error web']);
    expect(report.notes).toMatchObject([{ message: expect.stringContaining('every finding is reported') }]);
  },
);
