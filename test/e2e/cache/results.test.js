import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ARM_CLUSTER, PINNED, podChart, podTemplate } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { APP_IMAGE, chartYaml, lock, project } from '../../support/project.js';
import { toolPath } from '../../support/tools.js';

const environment = { ...process.env };
afterEach(() => Object.assign(process.env, environment));

const SECRET = 'hunter2-hunter2';
const [HELM_4, HELM_3] = [toolPath('helm'), toolPath('helm3')];

// The name of the Pod shows each input, so that a stale answer would show too.
const SHOWS_INPUTS = podTemplate(
  'x-{{ .Release.Name }}-{{ .Capabilities.KubeVersion.Minor }}-{{ .Values.word }}-{{ .Files.Get "word.txt" }}-{{ .Capabilities.HelmVersion.Version | trunc 2 }}',
);

/** A chart with a cache of its own. */
function setUp(files) {
  const folder = project({
    ...podChart('chart', { word: 'a' }),
    'chart/templates/pod.yaml': SHOWS_INPUTS,
    'chart/templates/secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: ${SECRET}}\n`,
    'chart/word.txt': 'a',
    'prod.yaml': {},
    'pi.yaml': ARM_CLUSTER,
    ...files,
  });
  process.env.ARCH_LINT_CACHE = folder.path('cache');
  return {
    ...folder,
    check: (options) =>
      check({
        cwd: folder.dir,
        paths: ['chart'],
        profiles: ['pi.yaml'],
        values: ['prod.yaml'],
        offline: true,
        fixes: false,
        ...options,
      }),
    entries: () => readdirSync(folder.path('cache/results')).map((name) => folder.path(`cache/results/${name}`)),
  };
}

/** The same, with a script on PATH that logs its calls and starts the Helm which the file helm-version names. */
function setUpWithShim(files) {
  const folder = setUp({ 'helm-version': HELM_4, ...files });
  folder.write({
    'bin/helm': `#!/bin/sh\necho "$1" >> "${folder.path('calls')}"\nexec "$(cat "${folder.path('helm-version')}")" "$@"\n`,
  });
  chmodSync(folder.path('bin/helm'), 0o755);
  process.env.PATH = `${folder.path('bin')}${path.delimiter}${process.env.PATH}`;
  return { ...folder, renders: () => folder.read('calls').match(/^template$/gm).length };
}

/** A template of the chart is a link to linked.yaml. */
function setUpWithLink() {
  const folder = setUp({ 'linked.yaml': '' });
  symlinkSync('../../linked.yaml', folder.path('chart/templates/linked.yaml'));
  return folder;
}

test('a clean chart costs one render, and then none', async () => {
  const folder = setUpWithShim();
  symlinkSync('../word.txt', folder.path('chart/templates/_linked.tpl'));
  const first = await folder.check({ fixes: true });
  expect(await folder.check({ fixes: true })).toEqual(first);
  expect([first.summary.exitCode, folder.renders()]).toEqual([0, 1]);
});

test('findings, lines and fixes come back as they were', async () => {
  const folder = setUpWithShim({ 'chart/values.yaml': { word: 'a', ...PINNED } });
  const first = await folder.check({ fixes: true, values: [] });
  const renders = folder.renders();
  expect(first.findings[0].fix).toBeDefined();
  expect(await folder.check({ fixes: true, values: [] })).toEqual(first);
  expect(folder.renders()).toBe(renders);
});

const RULE = (message) =>
  `# METADATA\n# custom: {level: error}\npackage archlint.rules.a.b\nfindings contains "${message}" if input.workload\n`;
const pinned = { 'prod.yaml': PINNED };

test.each([
  ['a template', { edit: { 'chart/templates/pod.yaml': podTemplate('other') } }],
  ['a new template', { edit: { 'chart/templates/more.yaml': podTemplate('more') } }],
  ['a linked template', { start: setUpWithLink, edit: { 'linked.yaml': podTemplate('linked') } }],
  ['a file that a template reads', { edit: { 'chart/word.txt': 'b' } }],
  ['.helmignore', { edit: { 'chart/.helmignore': 'word.txt\n' } }],
  [
    'a .helmignore that lists itself',
    { before: { 'chart/.helmignore': '.*\n' }, edit: { 'chart/.helmignore': '.*\n[w]ord.txt\n' } },
  ],
  ["the chart's values", { edit: { 'chart/values.yaml': { word: 'b' } } }],
  ['a subchart', { edit: { ...podChart('chart/charts/sub'), 'chart/charts/sub/Chart.yaml': chartYaml('sub') } }],
  ['a ci scenario', { edit: { 'chart/ci/b-values.yaml': { word: 'b' } } }],
  ['a -f file', { edit: pinned }],
  ['--set', { options: { set: ['word=b'] } }],
  ['--set-string', { options: { setString: ['word=b'] } }],
  ['the namespace', { options: { namespace: 'shop' } }],
  ["the release's name", { options: { releaseName: 'shop' } }],
  ['the Kubernetes version', { options: { kubeVersion: '1.30' } }],
  ['the profile', { edit: { 'pi.yaml': { name: 'pi', pools: [{ name: 'other', arch: 'arm64' }] } } }],
  ["an image's platforms", { edit: { 'arch-lint.lock.yaml': lock({ [APP_IMAGE]: ['linux/amd64'] }) } }],
  ["Helm's version", { start: setUpWithShim, edit: { 'helm-version': HELM_3 } }],
  ['a level', { before: pinned, edit: { '.arch-lint.yaml': { rules: { 'arch-mismatch': 'notice' } } } }],
  [
    'an ignore',
    { before: pinned, edit: { '.arch-lint.yaml': { ignore: [{ rule: 'arch-mismatch', reason: 'known' }] } } },
  ],
  ['fixes', { before: pinned, options: { fixes: true } }],
  [
    'a policy',
    { before: { '.arch-lint.yaml': { policies: 'a.rego' }, 'a.rego': RULE('one') }, edit: { 'a.rego': RULE('two') } },
  ],
])('a change to %s changes the answer', async (_, { start = setUp, before, edit = {}, options }) => {
  const folder = start(before);
  const first = await folder.check();
  folder.write(edit);
  const second = await folder.check(options);
  expect(second).not.toEqual(first);
  expect(second.failures).toEqual([]);
});

test('real Helm binaries of two versions do not share results', async () => {
  const folder = setUp();
  const nameWith = async (helm) => {
    process.env.PATH = path.dirname(helm);
    return (await folder.check()).placements[0].object.name;
  };
  expect([await nameWith(HELM_4), await nameWith(HELM_3)]).toEqual([
    expect.stringMatching(/v4$/),
    expect.stringMatching(/v3$/),
  ]);
});

test('a result whose probe was stopped is not kept', async () => {
  const folder = setUpWithShim({ 'prod.yaml': PINNED });
  const helm = folder.read('bin/helm');
  const options = { limits: ['render-mib=1'] };
  // Only probes render a copy of the chart.
  folder.write({
    'bin/helm': helm.replace('exec', `case "$*" in version | *"${folder.path('chart')}") ;; *) exec yes ;; esac\nexec`),
  });
  expect((await folder.check(options)).findings[0].location.line).toBeUndefined();
  folder.write({ 'bin/helm': helm });
  expect(folder.lineAt((await folder.check(options)).findings[0].location)).toContain('nodeSelector');
});

test('a damaged entry is made again', async () => {
  const folder = setUp({ 'prod.yaml': PINNED });
  const first = await folder.check();
  for (const entry of folder.entries())
    writeFileSync(entry, readFileSync(entry, 'utf8').replace('"error"', '"notice"'));
  expect(await folder.check()).toEqual(first);
});

test('no Secret is stored, and with the cache off nothing is', async () => {
  const folder = setUp({ 'prod.yaml': PINNED });
  await folder.check({ cache: false });
  expect(existsSync(folder.path('cache'))).toBe(false);
  await folder.check({ set: [`password=${SECRET}`] });
  expect(folder.entries().map((entry) => readFileSync(entry, 'utf8'))).toEqual([expect.not.stringContaining(SECRET)]);
});

test.each([
  ['a -f file', 'prod.yaml', ['prod.yaml']],
  ["the chart's values", 'chart/values.yaml', []],
])('a fix beside a password in %s is stored without it', async (_, file, values) => {
  const folder = setUp({ [file]: `word: a\nimage: example.com/x86:1\npassword: ${SECRET}\n` });
  const { findings } = await folder.check({ fixes: true, values, profiles: ['multi-arch'] });
  expect(findings[0].fix.edits[0].text).toContain('nodeSelector');
  expect(folder.entries().map((entry) => readFileSync(entry, 'utf8'))).toEqual([expect.not.stringContaining(SECRET)]);
});

test('lines in a vendored file:// dependency follow an edit to its own folder', async () => {
  const inner = { 'Chart.yaml': chartYaml('sub'), 'templates/pod.yaml': podTemplate('sub'), 'values.yaml': PINNED };
  const under = (prefix) => Object.entries(inner).map(([name, content]) => [`${prefix}/${name}`, content]);
  const folder = setUp({
    ...Object.fromEntries(under('sub')),
    'chart/Chart.yaml': chartYaml('demo', {
      dependencies: [{ name: 'sub', version: '1.0.0', repository: 'file://../sub' }],
    }),
  });
  execFileSync(HELM_4, ['package', 'sub', '--destination', 'chart/charts'], { cwd: folder.dir });
  const first = await folder.check();
  folder.write({ 'sub/templates/pod.yaml': `# moved\n${podTemplate('sub')}` });
  const second = await folder.check();
  expect(second.findings[0].location).not.toEqual(first.findings[0].location);
  expect(second).toEqual(await folder.check({ cache: false }));
});
