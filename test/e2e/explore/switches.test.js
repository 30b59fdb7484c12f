import { execFileSync } from 'node:child_process';
import { headlines } from '../../support/charts.js';
import { chartYaml, project, X86_IMAGE } from '../../support/project.js';
import { chart, check, explore, PIN, pod, replay, takes, when } from './support.js';

const web = pod('web');
const pinned = pod('extra', [PIN]);
const switched = (more) =>
  chart({ extra: { enabled: false } }, { web, extra: when('.Values.extra.enabled', pinned) }, more);

describe('a hidden pod is found behind', () => {
  test.each([
    ['a boolean', { on: false }, when('.Values.on', pinned), { on: true }],
    ['a switch that is absent', { a: {} }, when('.Values.a.enabled', pinned), { a: { enabled: true } }],
    ['two booleans', { a: false, b: true }, when('and .Values.a (not .Values.b)', pinned), { a: true, b: false }],
    ['an enum', { mode: 'one' }, when('eq .Values.mode "many"', pinned), { mode: 'many' }],
    [
      'a mode that a comment lists',
      '# One of `a` or `b`.\nmode: a',
      when('ne .Values.mode "a"', pinned),
      { mode: 'b' },
    ],
    [
      'the one of two merged switches that values.yaml has',
      { own: { enabled: false }, all: { a: 1 } },
      when('(merge .Values.own .Values.all).enabled', pinned),
      { own: { enabled: true } },
    ],
    ['an else', { external: true }, when('.Values.external', `{{- else }}\n${pinned}`), { external: false }],
    ['a count', { size: 1 }, when('gt (int .Values.size) 1', pinned), { size: 2 }],
    ['a text that is not empty', { url: '' }, when('.Values.url', pinned), { url: expect.any(String) }],
    [
      'an entry of a list',
      { jobs: [] },
      `{{- range .Values.jobs }}\n${pinned}{{- end }}`,
      { jobs: [expect.anything()] },
    ],
    ['a variable', { a: { on: false } }, `{{- $a := .Values.a }}\n${when('$a.on', pinned)}`, { a: { on: true } }],
    ['a helper', { own: false }, when('include "isOwn" .', pinned), { own: true }],
    [
      'a helper that sets a key',
      { own: false },
      `{{- template "decide" . }}\n${when('.decided', pinned)}`,
      { own: true },
    ],
    [
      'a required value',
      { on: false, bucket: '' },
      when('.Values.on', `${pinned}  hostname: {{ required "give a bucket" .Values.bucket }}\n`),
      { on: true, bucket: expect.any(String) },
    ],
  ])('%s', async (_, values, extra, shownBy) => {
    const helpers =
      '{{- define "isOwn" }}{{ if .Values.own }}yes{{ end }}{{ end }}{{ define "decide" }}{{ $_ := set . "decided" .Values.own }}{{ end }}';
    const folder = chart(values, { web, extra, '_helpers.tpl': helpers });
    const report = await explore(folder);
    expect(headlines(report)).toEqual(['arch-mismatch warning extra']);
    expect(report.findings[0].values).toEqual(shownBy);
    expect(folder.lineAt(report.findings[0].location)).toBe(PIN);
    expect(
      replay(
        folder,
        report.coverage.find(({ values }) => values),
      ),
    ).toContain('name: extra');
    expect(report.placements.map(({ object }) => object.name)).toEqual(['web']);
  });

  test("a dependency's condition", async () => {
    const folder = chart(
      { db: { enabled: false } },
      { web },
      {
        'chart/Chart.yaml': chartYaml('demo', {
          dependencies: [{ name: 'db', version: '1.0.0', condition: 'db.enabled' }],
        }),
        'chart/charts/db/Chart.yaml': chartYaml('db'),
        'chart/charts/db/templates/pod.yaml': pinned,
      },
    );
    expect((await explore(folder)).findings).toMatchObject([{ scenarios: ['db.enabled=true'] }]);
  });

  test('an upgrade', async () => {
    const folder = chart({}, { web, extra: when('.Release.IsUpgrade', pinned) });
    const [finding] = (await explore(folder)).findings;
    expect(finding).toMatchObject({ scenarios: ['upgrade'], upgrade: true, values: {} });
    expect(replay(folder, finding)).toContain('name: extra');
  });
});

test('an optional init container is checked, and the declared verdict stays', async () => {
  const init = when('.Values.chown', `  initContainers:\n    - name: chown\n      image: ${X86_IMAGE}\n`);
  const report = await explore(chart({ chown: false }, { web: pod('web', [init]) }));
  expect(headlines(report)).toEqual(['image-platform-mismatch warning web']);
  expect(report.placements).toMatchObject([{ verdict: 'fits' }]);
});

test('a finding has only the switches that it needs, and one that the defaults have is not said again', async () => {
  const templates = { web: pod('web', [PIN]), a: when('.Values.a', pod('a')), b: when('.Values.b', pod('b', [PIN])) };
  const { findings } = await explore(chart({ a: false, b: false }, templates));
  expect(findings.map(({ object, level, values }) => [object.name, level, values])).toEqual([
    ['web', 'error', undefined],
    ['b', 'warning', { b: true }],
  ]);
});

test('a mode is set to one that another template knows, and never blanked', async () => {
  const extra = when('ne .Values.expose "ingress"', pinned);
  const port = when('eq .Values.expose "port"', 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: port}\n');
  const findingsWith = async (more) => (await explore(chart({ expose: 'ingress' }, { web, extra, ...more }))).findings;
  expect(await findingsWith({ port })).toMatchObject([{ rule: 'arch-mismatch', values: { expose: 'port' } }]);
  expect(await findingsWith({})).toMatchObject([{ rule: 'arch-mismatch', values: { expose: 'placeholder' } }]);
});

test('a pod that only changes its kind does not repeat its error, unlike a namesake beside it', async () => {
  const as = (kind, condition) => when(condition, pod('web', [PIN], { kind }));
  const templates = { a: as('Deployment', 'not .Values.keeps'), b: as('StatefulSet', '.Values.keeps') };
  expect(headlines(await explore(chart({ keeps: false }, templates)))).toEqual(['arch-mismatch error web']);
  const beside = chart({ keeps: false }, { ...templates, a: as('Deployment', 'true') });
  expect(headlines(await explore(beside))).toEqual(['arch-mismatch error web', 'arch-mismatch warning web']);
});

test("a second kind around one helper's pod does not repeat its error", async () => {
  const [head, body] = pod('web', [PIN], { kind: 'Deployment' }).split(/^(?=metadata)/m);
  const as = (kind) => `${head.replace('Deployment', kind)}{{ include "pod" . }}`;
  const templates = {
    '_pod.tpl': `{{ define "pod" }}${body}{{ end }}`,
    a: as('Deployment'),
    b: when('.Values.on', as('DaemonSet')),
  };
  expect(headlines(await explore(chart({ on: false }, templates)))).toEqual(['arch-mismatch error web']);
});

test('a pod whose name a placeholder garbles is named as not checked', async () => {
  const name = '{{ printf "job-%s" ($.Files.Get . | fromYaml).id }}';
  const extra = `{{- range .Values.files }}\n${pod(name, [PIN])}{{- end }}`;
  expect((await explore(chart({ files: [] }, { web, extra }))).findings).toMatchObject([
    { rule: 'unchecked-workload' },
  ]);
});

test('a name is not blamed for the piece that whoever turns its switch on fills in', async () => {
  const rulesWith = async (name) => {
    const extra = when('.Values.on', `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\n`);
    return (await explore(chart({ on: false, id: '' }, { web, extra }))).findings.map(({ rule }) => rule);
  };
  expect(await rulesWith('licence-{{ .Values.id }}')).toEqual([]);
  expect(await rulesWith('Licence')).toEqual(['invalid-field']);
});

test('a broken switch is said once, and is an error only if its template rendered at the base', async () => {
  const broken = when('.Values.on', pod('extra', ['  hostname: {{ .Values.absent.name }}']));
  const folder = chart({ on: false }, { web, extra: when('.Values.on', pod('extra')) }).commitAll();
  const levels = async (...args) => (await explore(folder, ...args)).findings.map((own) => `${own.rule} ${own.level}`);
  folder.write({ 'chart/templates/new.yaml': broken.replace('extra', 'new').replace('.on', '.new') });
  folder.write({ 'chart/values.yaml': { on: false, new: false } });
  expect(await levels('--base', 'HEAD')).toEqual(['broken-switch warning']);
  folder.write({ 'chart/templates/extra.yaml': broken, 'chart/templates/new.yaml': '' });
  expect(await levels('--base', 'HEAD')).toEqual(['broken-switch error']);
});

test('defaults that install no pod get a notice that names the switch', async () => {
  const { findings } = await explore(chart({ web: { enabled: false } }, { web: when('.Values.web.enabled', web) }));
  expect(findings).toMatchObject([
    { rule: 'nothing-rendered', level: 'notice', message: expect.stringContaining('depends on web.enabled') },
  ]);
});

test('a finding that explains another has the same values', async () => {
  const folder = chart({ a: false, b: false }, { a: when('.Values.a', web), b: when('.Values.b', pinned) });
  const { findings } = await folder.check('chart', '--arch', 'arm64');
  expect(findings.flatMap(({ values }) => values ?? [])).toEqual([{ b: true }, { b: true }]);
});

test('a value that chooses the nodes is no warning for choosing them', async () => {
  const extra = when('eq .Values.os "windows"', pod('extra', ['  nodeSelector: {kubernetes.io/os: windows}']));
  expect((await explore(chart({ os: 'linux' }, { web, extra }))).findings).toMatchObject([{ level: 'notice' }]);
});

test('an image that was made up is neither judged nor counted', async () => {
  const extra = when('.Values.image', pod('extra').replace('example.com/app:1', '{{ .Values.image }}'));
  const { findings, summary, coverage } = await explore(chart({ image: '' }, { web, extra }));
  expect([findings, summary.images, coverage.filter(({ scenario }) => scenario).length]).toEqual([[], 1, 2]);
});

test('defaults that do not render stay a failure, which offers the values that worked', async () => {
  const folder = chart(
    { cluster: '' },
    { web: `${pinned}  hostname: {{ required "name the cluster" .Values.cluster }}\n` },
  );
  const report = await explore(folder);
  expect(report.summary.exitCode).toBe(2);
  expect(report.failures[0].message).toMatch(/renders with these values.*\n {2}cluster: placeholder$/);
  expect(headlines(report)).toEqual(['arch-mismatch warning extra']);
});

test('a switch that the chart refuses fails nothing, and is named', async () => {
  const extra = when('.Values.on', `{{- if not (lookup "v1" "Secret" "" "a") }}{{ fail "no" }}{{ end }}\n${pinned}`);
  const report = await explore(chart({ on: false }, { web, extra }));
  expect(report).toMatchObject({ summary: { exitCode: 0 }, findings: [{ rule: 'unchecked-workload' }] });
  expect(report.findings[0].message).toContain('it depends on on');
});

test.each([
  [[], undefined, 'arch-mismatch warning'],
  [[], 'explore: error', 'arch-mismatch error'],
  [[], 'explore: off', 'unchecked-workload notice'],
  [['--explore'], 'explore: off', 'arch-mismatch warning'],
  [['--no-explore'], undefined, 'unchecked-workload notice'],
  [['--no-fixes'], undefined, 'unchecked-workload notice'],
  [['-f', 'mine.yaml'], undefined, 'unchecked-workload notice'],
  [['-f', 'mine.yaml', '--explore'], undefined, 'arch-mismatch warning'],
])('%j with the config %j gives %s', async (args, config, wanted) => {
  const { findings } = await check(switched({ '.arch-lint.yaml': config, 'mine.yaml': '{}' }), ...args);
  expect(findings.map(({ rule, level }) => `${rule} ${level}`)).toEqual([wanted]);
});

test('a cached result of exploring does not answer for a run without it', async () => {
  const folder = switched();
  const first = await check(folder);
  expect(await check(folder)).toEqual(first);
  expect((await check(folder, '--no-explore')).findings).toMatchObject([{ rule: 'unchecked-workload' }]);
});

test.each([
  [undefined, 0],
  ['explore: error', 2],
])(
  'with the config %j, an unverified image that exploring found makes --require-images exit %d',
  async (config, exitCode) => {
    const extra = when('.Values.on', pod('extra').replace('app:1', 'unlocked:1'));
    const report = await check(chart({ on: false }, { web, extra }, { '.arch-lint.yaml': config }), '--require-images');
    expect(report).toMatchObject({ summary: { exitCode }, findings: [{ rule: 'image-unverified', level: 'notice' }] });
  },
);

test('a budget that ends the search is reported, and what it left out is named', async () => {
  const modes = Object.fromEntries(['a', 'b', 'c'].map((mode) => [mode, when(`eq .Values.mode "${mode}"`, pod(mode))]));
  const { notes, findings } = await check(chart({ mode: 'none' }, { web, ...modes }), '--limit', 'explore-renders=1');
  expect(notes).toMatchObject([{ message: expect.stringContaining('--limit explore-renders=4') }]);
  expect(findings.map(({ rule }) => rule)).toEqual(['unchecked-workload', 'unchecked-workload']);
});

test('what exploring finds gets a fix, which fix writes', async () => {
  const extra = when('.Values.on', pod('extra', takes('nodeSelector', 'pin')));
  const folder = chart({ on: false, pin: { 'kubernetes.io/arch': 'amd64' } }, { extra });
  await folder.run(['fix', 'chart', '--arch', 'arm64', '--offline']);
  expect(folder.read('chart/values.yaml')).toBe('"on": false\npin: {}\n');
});

describe('coverage', () => {
  const print = async (folder, format, ...args) =>
    (await folder.run(['chart', '--arch', 'arm64', '--offline', '--format', format, ...args])).stdout;

  test.each(['text', 'markdown', 'sarif', 'junit', 'github'])('is counted in the %s report', async (format) => {
    expect(await print(switched(), format)).toContain('2 of 2 workload templates checked, 1 by exploring');
  });

  test('takes the tick from a source with a pod that was not checked, even if the base has that too', async () => {
    const folder = switched();
    folder.commitAll();
    const summary = await print(folder, 'markdown', '--no-explore', '--base', 'HEAD');
    expect(summary).toContain('❔ fits, 1 pod not checked');
    expect(summary).toMatch(/### Not checked\n\n.*as at the base: chart/);
  });

  test('says which value places which workload', async () => {
    const folder = chart({ web: {} }, { web: pod('web', takes('tolerations', 'web.tolerations')) });
    expect((await check(folder)).coverage[0].placementValues).toMatchObject({
      tolerations: ['web.tolerations'],
      affinity: [],
    });
    expect(await print(folder, 'markdown', '--verbose')).toContain(
      '| chart/templates/web.yaml | ➖ | web.tolerations | ➖ | ➖ |',
    );
  });

  test('is whole, with no warning but for the images, for a chart fresh from helm create', async () => {
    const folder = project();
    execFileSync('helm', ['create', 'chart'], { cwd: folder.dir, stdio: 'ignore' });
    const { findings, coverage } = await check(folder);
    expect(findings.filter(({ rule }) => rule !== 'image-unverified')).toEqual([]);
    expect(coverage.map(({ scenario }) => scenario)).toEqual(['default', 'default']);
  });
});

describe('a switch that a scenario turns off', () => {
  const off = { extra: { enabled: false } };
  const scenarios = [{ name: 'small', values: ['off.yaml'] }];
  const configured = { 'off.yaml': off, '.arch-lint.yaml': { sources: [{ path: 'chart', scenarios }] } };

  test.each([
    ['in the config', configured, []],
    ['by --set', {}, ['--set', 'extra.enabled=false', '--explore']],
  ])('%s stays off', async (_, files, args) => {
    expect(headlines(await check(switched(files), ...args))).toEqual([]);
  });

  test('since the base hides no pod by accident', async () => {
    const folder = switched({ ...configured, 'off.yaml': {} }).commitAll();
    expect(headlines(await check(folder.write({ 'off.yaml': off }), '--base', 'HEAD'))).toEqual([]);
  });
});
