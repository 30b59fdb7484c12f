import { parse } from 'yaml';
import { chart, PIN, pod, takes, when } from '../explore/support.js';
import { APP_IMAGE, chartYaml } from '../../support/project.js';
import { ARM, chartProject, filesAfter, findingsIn } from './charts.js';

const TAINTED = ['--arch', 'amd64', '--taint', 'team=blue:NoSchedule'];
const TOLERATION = { key: 'team', operator: 'Equal', value: 'blue', effect: 'NoSchedule' };
const WEB = 'chart/templates/web.yaml';
const deployment = (name, lines) => pod(name, lines, { kind: 'Deployment' });

/** Runs `fix`, and makes sure that nothing is left to report. */
async function fixed(folder, args = TAINTED) {
  const { status, stderr } = await folder.run(['fix', 'chart', '--offline', ...args]);
  expect([status, stderr, (await folder.check('chart', ...args)).findings]).toEqual([0, '', []]);
  return { template: folder.read(WEB), values: parse(folder.read('chart/values.yaml')) };
}

describe('a pod that no value reaches', () => {
  test('gets the usual block, and a default with a comment', async () => {
    const folder = chart('# -- How many\nreplicas: 1\n', { web: deployment('web') });
    expect((await fixed(folder)).template).toContain(
      '    spec:\n      {{- with .Values.tolerations }}\n      tolerations:\n        {{- toYaml . | nindent 8 }}\n      {{- end }}\n      containers:',
    );
    expect(folder.read('chart/values.yaml')).toMatch(
      /^# -- How many\nreplicas: 1\n+# -- Tolerations for the chart's pods\.\ntolerations:\n/,
    );
  });

  test.each([
    ['a global, in a chart that has globals', { global: { registry: 'a' } }, [], ['global', 'tolerations']],
    [
      'a value beside its nodeSelector',
      { web: { nodeSelector: {} } },
      takes('nodeSelector', 'web.nodeSelector'),
      ['web', 'tolerations'],
    ],
  ])('gets %s', async (_, values, lines, path) => {
    expect((await fixed(chart(values, { web: pod('web', lines) }))).values).toHaveProperty(path, [TOLERATION]);
  });

  test.each([
    ['a block', ['  tolerations:', '  - {key: own, operator: Exists}']],
    ['one line', ['  tolerations: [{key: own, operator: Exists}] # keep']],
  ])('keeps the tolerations that it has in %s', async (_, lines) => {
    const { template } = await fixed(chart({}, { web: pod('web', lines) }));
    expect(template).toMatch(/key: own[^]*\.Values\.tolerations/);
    expect(template.includes('# keep')).toBe(lines[0].includes('# keep'));
  });

  test("is not given a subchart's value", async () => {
    const folder = chart({}, { web: pod('web') });
    folder.write({
      'chart/charts/cache/Chart.yaml': chartYaml('cache'),
      'chart/charts/cache/values.yaml': { tolerations: [] },
      'chart/charts/cache/templates/cache.yaml': pod('cache', takes('tolerations', 'tolerations')),
    });
    expect((await fixed(folder)).template).toContain('with .Values.tolerations');
  });

  test('is reached through $ inside a range, and keeps its line ends', async () => {
    const web = `{{- range .Values.names }}\n---\n${pod('"{{ . }}"')}{{- end }}\n`.replaceAll('\n', '\r\n');
    const { template } = await fixed(chart({ names: ['a', 'b'] }, { web }));
    expect(template.match(/\$\.Values\.tolerations/g)).toHaveLength(1);
    expect(template).not.toMatch(/[^\r]\n/);
  });

  test('gets an entry in a closed schema', async () => {
    const schema = JSON.stringify({ type: 'object', additionalProperties: false, properties: { a: {} } }, null, 2);
    const folder = chart({ a: 1 }, { web: pod('web') }, { 'chart/values.schema.json': schema });
    await fixed(folder);
    expect(JSON.parse(folder.read('chart/values.schema.json')).properties).toEqual({
      a: {},
      tolerations: { type: 'array' },
    });
  });

  test("gets an empty default where the toleration goes into the user's file", async () => {
    const folder = chart({ a: 1 }, { web: pod('web') }, { 'mine.yaml': 'a: 2\n' });
    expect((await fixed(folder, [...TAINTED, '-f', 'mine.yaml'])).values.tolerations).toEqual([]);
    expect(parse(folder.read('mine.yaml')).tolerations).toEqual([TOLERATION]);
  });

  test('gets a selector that pins no other pod', async () => {
    const folder = chart({ a: 1 }, { web: pod('web').replace('app:1', 'x86:1'), other: pod('other') });
    const { values } = await fixed(folder, ['--arch', 'amd64,arm64', '--no-explore']);
    expect(values.web.nodeSelector).toEqual({ 'kubernetes.io/arch': 'amd64' });
  });
});

describe('a pin that a template spells out', () => {
  const ARCH = '    kubernetes.io/arch: amd64';
  test.each([
    ['on one line', [PIN], []],
    [
      'beside another label',
      ['  nodeSelector:', '    kubernetes.io/os: linux', ARCH],
      ['  nodeSelector:', '    kubernetes.io/os: linux'],
    ],
    [
      'above a value',
      ['  nodeSelector:', ARCH, '    {{- with .Values.more }}{{ toYaml . | nindent 4 }}{{ end }}'],
      ['  nodeSelector:', '    {{- with .Values.more }}{{ toYaml . | nindent 4 }}{{ end }}'],
    ],
  ])('is lifted %s', async (_, lines, left) => {
    expect((await fixed(chart({}, { web: pod('web', lines) }), ['--arch', 'arm64'])).template).toBe(pod('web', left));
  });

  test('stays where the image needs it', async () => {
    const { findings } = await chart({}, { web: pod('web', [PIN]).replace('app:1', 'x86:1') }).check(
      'chart',
      '--arch',
      'arm64',
    );
    expect(findings[0]).toMatchObject({ rule: 'arch-mismatch', message: expect.stringContaining('pin is needed') });
    expect(findings[0].fix).toBeUndefined();
  });
});

describe('what the audit finds is mended:', () => {
  const block = (...lines) => ['  {{- with .Values.tolerations }}', ...lines, '  {{- end }}'];
  const SOUND = pod('web', block('  tolerations:', '    {{- toYaml . | nindent 4 }}'));

  test.each([
    ['a wrong indent', block('  tolerations:', '  {{ toYaml . | indent 8 }}')],
    ['a missing key', block('  {{- toYaml . | nindent 2 }}')],
    ['a loop that drops fields', block('  tolerations:', '  {{- range . }}', '  - key: {{ .key }}', '  {{- end }}')],
  ])('%s', async (_, lines) => {
    expect((await fixed(chart({ tolerations: [] }, { web: pod('web', lines) }), ['--arch', 'amd64'])).template).toBe(
      SOUND,
    );
  });

  test('a hidden Job that misses the chart-wide values, in one fix', async () => {
    const server = deployment('server', [...takes('tolerations'), ...takes('nodeSelector')]);
    const folder = chart(
      { job: false, tolerations: [], nodeSelector: {} },
      { server, web: when('.Values.job', pod('web', [], { kind: 'Job' })) },
    );
    const [{ fix }] = (await folder.check('chart', '--arch', 'amd64')).findings;
    expect(fix.edits[0].text).toMatch(/\.Values\.tolerations[^]*\.Values\.nodeSelector/);
    await fixed(folder, ['--arch', 'amd64']);
  });

  test('a pod that does not fall back to the global', async () => {
    const usual = (name) => pod(name, takes('tolerations', 'global.tolerations'));
    const folder = chart(
      { global: { tolerations: [] }, web: {} },
      { a: usual('a'), b: usual('b'), web: pod('web', takes('tolerations', 'web.tolerations')) },
    );
    expect((await fixed(folder, ['--arch', 'amd64'])).template).toContain(
      'with .Values.web.tolerations | default .Values.global.tolerations }}',
    );
  });
});

test('a pin is taken from a pod that is written on the line of its outer spec', async () => {
  const spec = `restartPolicy: Never, nodeSelector: {kubernetes.io/arch: amd64}, containers: [{name: c, image: "${APP_IMAGE}"}]`;
  const job = `apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\nspec: {template: {spec: {${spec}}}}\n`;
  const folder = chartProject(ARM, job, {});
  const { fix: offered } = (await findingsIn(folder)).find(({ rule }) => rule === 'arch-mismatch');
  expect(filesAfter(folder, offered)['chart/templates/all.yaml']).toBe(job.replace(/nodeSelector: .*?, /, ''));
});
