import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { APP_IMAGE, chartYaml, project, toYaml, workload } from '../../support/project.js';
import { HELMS, toolPath } from '../../support/tools.js';
import { chartAt, checkIn, failureOf, notesOf, pinnedPod, podsOf } from './support.js';

const utf16 = (text) => Buffer.from(`\uFEFF${text}`.replaceAll('\n', '\r\n'), 'utf16le');
const podNamed = (name) => `apiVersion: v1
kind: Pod
metadata: {name: "${name}"}
spec:
  containers: [{name: main, image: "${APP_IMAGE}"}]
`;
const chartWith = (template, files) => project(chartAt('web', {}, { 'templates/pod.yaml': template, ...files }));

describe.each(HELMS)('with %s', (tool) => {
  const original = process.env.PATH;
  beforeAll(() => void (process.env.PATH = path.dirname(toolPath(tool)) + path.delimiter + original));
  afterAll(() => void (process.env.PATH = original));

  test('the chart gets values, namespace, release name and Kubernetes version', async () => {
    const facts = '.Release.Name .Release.Namespace .Capabilities.KubeVersion.Minor .Values.a .Values.b .Values.c';
    const folder = chartWith(podNamed(`{{ list ${facts} | join \`-\` }}`)).write({ 'mine.yaml': 'a: file\nb: file\n' });
    const options = { values: ['mine.yaml'], set: ['b=set'], setString: ['c=007'], kubeVersion: '1.31' };
    const report = await checkIn(folder, { ...options, namespace: 'shop', releaseName: 'blue' });
    expect(report.placements).toMatchObject([{ object: { name: 'blue-shop-31-file-set-007', namespace: 'shop' } }]);
  });

  test.each([
    [
      'a required value',
      '# one\na: {{ required "name the cluster" .Values.cluster.name }}',
      'pod.yaml',
      2,
      /name the cluster\n.*--set cluster\.name=VALUE/,
    ],
    ['a nil pointer in a helper', '{{ include "host" . }}', '_helpers.tpl', 2, /nil pointer[^]*--set db\.host=VALUE/],
    ['a syntax error', '\n\n{{ if }}', 'pod.yaml', 3, /missing value for if\nMend the template/],
    ['output that is not YAML', 'a: b: c', 'pod.yaml', undefined, /prints invalid YAML/],
  ])('%s is reported on its template', async (_, template, file, line, message) => {
    const helpers = '{{ define "host" }}\n{{ .Values.db.host }}\n{{ end }}';
    const folder = chartWith(template, { 'values.yaml': 'cluster: {}', 'templates/_helpers.tpl': helpers });
    const failure = failureOf(await checkIn(folder));
    expect(failure.location).toEqual({ file: `web/templates/${file}`, line });
    expect(failure.message).toMatch(message);
  });

  test('a values file that does not parse is reported on its line', async () => {
    const failure = failureOf(await checkIn(chartWith('', { 'values.yaml': 'a: 1\nb: c: d\n' })));
    expect(failure.location).toEqual({ file: 'web/values.yaml', line: 2 });
  });

  test.each([
    ['saved by PowerShell', 'v.yaml', utf16('name: found\n')],
    ['with a comma and a quote in its name', 'a,"b".yaml', 'name: found'],
    ['with a percent sign in its name', '100%.yaml', 'name: found'],
    ['named like a flag', '--post-renderer=x', 'name: found'],
  ])('a values file %s is read', async (_, name, content) => {
    const folder = chartWith(podNamed('{{ .Values.name }}')).write({ [name]: content });
    expect(podsOf(await checkIn(folder, { paths: ['web'], values: [name] }))).toEqual(['found']);
  });
});

test('an error in a subchart under an alias is reported in its folder', async () => {
  const folder = project({
    ...chartAt('web', { dependencies: [{ name: 'db', version: '1.0.0', alias: 'store', repository: 'file://../db' }] }),
    ...chartAt('db', {}, { 'templates/pod.yaml': '\n{{ required "a password" .Values.password }}' }),
  });
  const failure = failureOf(await checkIn(folder, { paths: ['web'] }));
  expect(failure.location).toEqual({ file: 'db/templates/pod.yaml', line: 2 });
  expect(failure.message).toContain('--set store.password=VALUE');
});

test.each([
  ['below a with', '{{ with .Values.db }}\n{{ required "a host" .host }}{{ end }}'],
  ["in a library's helper", '{{ include "port" . }}'],
])('a missing value is named %s', async (_, template) => {
  const library = chartAt(
    'web/charts/lib',
    { name: 'lib', type: 'library' },
    { 'templates/_port.tpl': '{{ define "port" }}{{ .Values.db.host.port }}{{ end }}' },
  );
  const folder = chartWith(template, { 'values.yaml': 'db: {user: a}' }).write(library);
  expect(failureOf(await checkIn(folder, { paths: ['web'] })).message).toMatch(/--set db\.host(\.port)?=VALUE/);
});

test('values from a pipe are refused, not read as empty', async () => {
  const folder = project(chartAt('web'));
  execFileSync('mkfifo', [folder.path('piped')]);
  const { failures } = await folder.check('web', '-f', 'piped');
  expect(failures).toMatchObject([{ message: expect.stringContaining('Write them to a file') }]);
});

test('a values file that is not there is named', async () => {
  const failure = failureOf(await checkIn(chartWith(''), { values: ['absent.yaml'] }));
  expect(failure).toMatchObject({
    location: { file: 'absent.yaml' },
    message: expect.stringContaining('no such file'),
  });
});

test.each([
  ['Chart.yaml', toYaml(chartYaml('web', { version: 'latest' })), /version "latest" is invalid/],
  ['values.yaml', utf16('a: 1\n'), /Save it as UTF-8/],
  ['templates/pod.yaml', utf16(pinnedPod()), /Save it as UTF-8/],
])('a fault for which Helm gives no place is reported on %s', async (file, content, message) => {
  const failure = failureOf(await checkIn(chartWith('', { [file]: content })));
  expect(failure.location).toEqual({ file: `web/${file}` });
  expect(failure.message).toMatch(message);
});

describe('containers under a kind', () => {
  const headed = (head, kind) => `${pinnedPod('first')}---\n${toYaml(workload({ kind })).replace(/.*\n.*\n/, head)}`;

  test.each([
    ['apiVersion: v1\nkind: POD\n', 'Pod', 'kind: POD', 'Write apiVersion: v1 and kind: Pod'],
    ['apiVersion: v1\nkind: Deployment\n', 'Deployment', 'apiVersion: v1', 'Write apiVersion: apps/v1'],
    ['apiVersion: batch/v1\nkind: Cronjob\n', 'CronJob', 'kind: Cronjob', 'kind: CronJob'],
    ['kind: Job\n', 'Job', 'kind: Job', 'no apiVersion'],
    ['apiVersion: apps/v1\n', 'Deployment', 'apiVersion: apps/v1', 'no kind'],
  ])('that no cluster has are never green: %j', async (head, kind, line, words) => {
    const folder = project({ 'app.yaml': headed(head, kind) });
    const { findings, sources } = await checkIn(folder);
    const { location, message } = findings.find(({ rule }) => rule === 'invalid-field');
    expect(folder.lineAt(location)).toBe(line);
    expect(message).toContain(words);
    expect(sources[0].gaps).toMatchObject([{ state: 'unchecked' }]);
  });

  test("that may be an operator's are passed over", async () => {
    const report = await checkIn(project({ 'app.yaml': headed('apiVersion: example.com/v1\nkind: App\n') }));
    expect([podsOf(report), report.failures]).toEqual([['first'], []]);
  });
});

describe('a manifest', () => {
  test('whose lines end in a lone carriage return has its documents and lines', async () => {
    const text = `${podNamed('a')}---\n${podNamed('b')}  nodeSelector: {kubernetes.io/arch: amd64}\n`;
    const { findings } = await checkIn(project({ 'app.yaml': text.replaceAll('\n', '\r') }));
    expect(findings).toMatchObject([{ object: { name: 'b' }, location: { file: 'app.yaml', line: 12 } }]);
  });

  test.each([
    [
      'with a byte order mark and CRLF',
      Buffer.from(`\uFEFF---\n# none\n---\n${pinnedPod()}---\n`.replaceAll('\n', '\r\n')),
    ],
    ['in UTF-16', utf16(pinnedPod())],
    ['in big-endian UTF-16', utf16(pinnedPod()).swap16()],
  ])('%s is read, named or found', async (_, bytes) => {
    const folder = project({ 'мои файлы/ポッド 1.yaml': bytes });
    for (const paths of [['.'], ['мои файлы/ポッド 1.yaml']]) {
      const { findings } = await checkIn(folder, { paths });
      expect(findings).toMatchObject([{ rule: 'arch-mismatch', location: { file: 'мои файлы/ポッド 1.yaml' } }]);
    }
  });

  test('may be a JSON list', async () => {
    const items = [workload({ name: 'a' }), workload({ name: 'b' })];
    const folder = project({ 'all.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
    expect(podsOf(await checkIn(folder))).toEqual(['a', 'b']);
  });

  test('takes the last of two keys, and empty fields', async () => {
    const template = `${pinnedPod()}  tolerations:\n  affinity: {}\n  nodeSelector: {kubernetes.io/arch: arm64}\n`;
    expect((await checkIn(chartWith(template))).placements).toMatchObject([{ verdict: 'fits' }]);
  });

  test('on standard input has no location, but a fault names its line', async () => {
    expect(podsOf(await checkIn(project(), { paths: ['-'], stdin: pinnedPod() }))).toEqual(['web']);
    const failure = failureOf(await checkIn(project(), { paths: ['-'], stdin: 'a: 1\nb: c: d\n' }));
    expect(failure.location).toBeUndefined();
    expect(failure.message).toContain('standard input:2');
  });

  test.each([
    ['empty standard input', { paths: ['-'], stdin: '' }],
    ['a named file of other YAML', { paths: ['other.yaml'] }],
  ])('is never green for %s', async (_, options) => {
    const report = await checkIn(project({ 'other.yaml': 'a: 1' }), options);
    expect(failureOf(report).message).toContain('no Kubernetes object');
  });
});

describe('scenarios', () => {
  const template = `${podNamed('web')}  nodeSelector: {kubernetes.io/arch: {{ required "an arch" .Values.arch }}}\n`;
  const scenariosOf = (report) => report.placements.map(({ scenario, verdict }) => `${scenario} ${verdict}`);

  test('are the ci/*-values.yaml files, beside which failing defaults are only a note', async () => {
    const ci = { 'ci/a-values.yaml': 'arch: arm64', 'ci/b-values.yaml': 'arch: amd64', 'ci/values.yaml': 'arch: arm' };
    const report = await checkIn(chartWith(template, ci));
    expect(scenariosOf(report)).toEqual(['ci/a-values.yaml fits', 'ci/b-values.yaml unschedulable']);
    expect(report.failures).toEqual([]);
    expect(notesOf(report)).toContain('an arch');
  });

  test('that fail are named, and do not hide the others', async () => {
    const report = await checkIn(chartWith(template, { 'ci/a-values.yaml': 'arch: arm64', 'ci/b-values.yaml': '' }));
    expect(failureOf(report).message).toContain('ci/b-values.yaml');
    expect(scenariosOf(report)).toEqual(['ci/a-values.yaml fits']);
  });

  test("fail when the user's own values do not render", async () => {
    const report = await checkIn(chartWith(template, { 'ci/a-values.yaml': 'arch: arm64' }), { set: ['other=1'] });
    expect(failureOf(report).message).toContain('an arch');
  });

  test('are listed once on a finding that they share', async () => {
    const { findings } = await checkIn(chartWith(pinnedPod(), { 'ci/a-values.yaml': '' }));
    expect(findings.map(({ scenarios }) => scenarios.toSorted())).toEqual([['ci/a-values.yaml', 'default']]);
  });

  test("from the config replace the chart's own, with the options on top", async () => {
    const folder = chartWith(podNamed('{{ .Values.a }}-{{ .Values.b }}'), { 'ci/a-values.yaml': '' }).write({
      'prod.yaml': 'a: prod\nb: prod\n',
      '.arch-lint.yaml': {
        sources: [{ path: 'web', scenarios: [{ name: 'prod', values: ['prod.yaml'], namespace: 'live' }] }],
      },
    });
    const { placements } = await checkIn(folder, { paths: ['.'], set: ['b=flag'] });
    expect(placements).toMatchObject([{ scenario: 'prod', object: { name: 'prod-flag', namespace: 'live' } }]);
  });
});

describe('nothing-rendered', () => {
  const gated = (text) => `{{- if .Values.db.url }}\n${text}{{- end }}\n`;
  const testPod = toYaml(workload({ kind: 'Pod', metadata: { annotations: { 'helm.sh/hook': 'test' } } }));
  const check = (files) =>
    checkIn(project({ 'Chart.yaml': chartYaml(), 'values.yaml': 'db: {}\nkind: Deployment', ...files }));
  const deployment = toYaml(workload());

  test.each([
    ['a workload behind a condition', { 'templates/a.yaml': gated(deployment) }],
    [
      'one whose kind is computed',
      { 'templates/a.yaml': gated(deployment.replace('Deployment', '{{ .Values.kind }}')) },
    ],
    ['one beside a test pod', { 'templates/a.yaml': gated(deployment), 'templates/test.yaml': testPod }],
  ])('fires for %s, and the chart is not checked', async (_, files) => {
    const report = await check(files);
    expect(report.findings).toMatchObject([
      { rule: 'nothing-rendered', level: 'warning', location: { file: 'templates/a.yaml', line: 3 } },
    ]);
    expect(report.findings[0].message).toMatch(/db\.url[^]*--set/);
    expect(report.sources).toMatchObject([{ name: '.', checked: false }]);
  });

  const partial = { 'templates/_app.tpl': `{{ define "app" }}\n${deployment}{{ end }}` };

  test('fires for a workload in a partial that the chart calls', async () => {
    const { findings } = await check({ ...partial, 'templates/a.yaml': gated('{{ include "app" . }}') });
    expect(findings).toMatchObject([{ rule: 'nothing-rendered', location: { file: 'templates/_app.tpl', line: 3 } }]);
  });

  test.each([
    ['the chart only lends the workload to others', partial],
    ['a scenario renders it', { 'templates/a.yaml': gated(deployment), 'ci/a-values.yaml': 'db: {url: x}' }],
    ['the chart has only a Service', { 'templates/a.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: a}\n' }],
    [
      'a policy names a kind',
      {
        'templates/a.yaml': gated(
          'apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nspec:\n  kind: Pod\n  containers: []\n',
        ),
      },
    ],
    ['only a test pod is left out', { 'templates/a.yaml': gated(testPod) }],
    [
      'the kind is only referred to',
      { 'templates/a.yaml': 'apiVersion: x.io/v1\nkind: A\nspec:\n  kind: Deployment\n' },
    ],
    ["the kind is another group's", { 'templates/a.yaml': gated('apiVersion: example.com/v1\nkind: Job\n') }],
    [
      "the workload is a subchart's",
      chartAt('charts/db', {}, { 'templates/pod.yaml': `{{ if false }}\n${deployment}{{ end }}` }),
    ],
  ])('stays quiet when %s', async (_, files) => {
    const report = await check(files);
    expect(report.findings.filter(({ rule }) => rule === 'nothing-rendered')).toEqual([]);
    expect(report.sources).toMatchObject([{ name: '.', checked: true }]);
  });

  test('knows the kinds of the config', async () => {
    const crunch = gated('apiVersion: example.com/v1\nkind: Crunch\n');
    const workloadKinds = [{ group: 'example.com', kind: 'Crunch', podSpec: 'spec.pod' }];
    const { findings } = await check({ 'templates/a.yaml': crunch, '.arch-lint.yaml': { workloadKinds } });
    expect(findings).toMatchObject([{ rule: 'nothing-rendered' }]);
  });
});

describe("Helm's cause", () => {
  test.each([
    ['a long text for tpl', '{{ tpl (print (repeat 400 "a: b\\n") "{{ .Values.store.bucket }}") . }}', /nil pointer/],
    ['one that does not parse', '{{ tpl (print (repeat 400 "a: b\\n") "{{ if }}") . }}', /missing value for if/],
    ['a long message', '{{ fail (print (repeat 900 "so ") "set the bucket") }}', /set the bucket/],
  ])('is kept behind %s', async (_, template, cause) => {
    const { message, location } = failureOf(await checkIn(chartWith(`\n${template}`)));
    expect(message).toMatch(cause);
    expect(message.length).toBeLessThan(2300);
    expect(location).toEqual({ file: 'web/templates/pod.yaml', line: 2 });
  });

  test.each([
    ['is killed', 'kill -KILL $$', /helm template was killed by SIGKILL.*memory/],
    ['crashes', 'kill -SEGV $$', /helm template was killed by SIGSEGV/],
    [
      'takes a suffix for a pre-release, as it did up to 3.18',
      'echo "Error: chart requires kubeVersion: >=1.21 which is incompatible with Kubernetes v1.36.0-eks-1" >&2; exit 1',
      /end each bound with -0/,
    ],
    ['exits in silence', 'exit 3', /helm template exited with 3 and gave no reason/],
  ])('is named when it %s', async (_, script, cause) => {
    const tools = project({ helm: `#!/bin/sh\nulimit -c 0\n${script}\n` });
    chmodSync(tools.path('helm'), 0o755);
    const env = { PATH: tools.dir + path.delimiter + process.env.PATH };
    const { stdout } = await chartWith(pinnedPod()).run(['--offline', '--format=json'], { env });
    expect(failureOf(JSON.parse(stdout)).message).toMatch(cause);
  });
});
