import { chartYaml, X86_IMAGE } from '../../support/project.js';
import { ARM, chartProject, findingsIn, knob, knobsUnder, MIXED, pod, TAINTED, TOLERATION, X86 } from './charts.js';

const only = async (rule, ...args) => (await findingsIn(...args)).filter((finding) => finding.rule === rule);

describe('no-placement-knob', () => {
  const PIN = '  nodeSelector:\n    kubernetes.io/arch: amd64\n';

  test('gives lines that, once added, lead to a fix', async () => {
    const folder = chartProject(TAINTED, pod('a', knob('nodeSelector')), { tolerations: [] });
    const [{ level, message, location }] = await only('no-placement-knob', folder);
    expect([level, folder.lineAt(location)]).toEqual(['warning', 'spec:']);

    const lines = message
      .split('\n')
      .slice(2)
      .map((line) => `  ${line}\n`)
      .join('');
    folder.write({ 'chart/templates/all.yaml': pod('a', lines) });
    expect(await findingsIn(folder)).toMatchObject([{ rule: 'untolerated-taint', fix: {} }]);
  });

  test.each([
    ['a pin that is written in the template', ARM, pod('a', PIN), 'nodeSelector', 'kubernetes.io/arch'],
    ['a pod that cannot be pinned', MIXED, pod('a', '', { image: X86_IMAGE }), 'nodeSelector', 'containers'],
  ])('fires on %s', async (_, cluster, templates, field, line) => {
    const folder = chartProject(cluster, templates, {});
    const [{ message, location }] = await only('no-placement-knob', folder);
    expect(message).toContain(`no value reaches its ${field}`);
    expect(folder.lineAt(location)).toContain(line);
  });

  test('fires only on the pod that lacks the knob', async () => {
    const findings = await only(
      'no-placement-knob',
      chartProject(
        TAINTED,
        pod('a', `${knob('tolerations')}{{ if .Values.off }}{{ fail "off" }}{{ end }}\n`) + pod('b', ''),
        {},
      ),
    );
    expect(findings.map(({ object }) => object.name)).toEqual(['b']);
  });

  test.each([
    ['the pod schedules', X86, pod('a', ''), {}],
    ['it is a test hook', TAINTED, pod('a', '', { metadata: 'annotations: {helm.sh/hook: test}' }), {}],
    ['the image needs the pin anyway', ARM, pod('a', PIN, { image: X86_IMAGE }), {}],
    [
      'a scalar feeds the pin',
      ARM,
      pod('a', PIN.replace('amd64', '{{ .Values.arch }}'), { image: 'example.com/new:1' }),
      {},
    ],
    ['the probe does not render', TAINTED, pod('a', '{{ if .Values.tolerations }}{{ fail "no" }}{{ end }}'), {}],
    [
      'the value lies under a parent that is unset',
      TAINTED,
      pod('a', knob('tolerations', '(.Values.web).tolerations')),
      {},
    ],
    ['probes are off', TAINTED, pod('a', ''), { fixes: false }],
  ])('is quiet when %s', async (_, cluster, templates, options) => {
    expect(await only('no-placement-knob', chartProject(cluster, templates, { arch: 'amd64' }), options)).toEqual([]);
  });
});

describe('ignored-value', () => {
  const TOLERANT = { tolerations: [TOLERATION] };
  const WEB = pod('a', knobsUnder('.Values.web'));
  const check = (templates, mine, files, options) =>
    only(
      'ignored-value',
      chartProject(X86, templates, { web: {}, job: { enabled: false } }, { 'mine.yaml': mine, ...files }),
      {
        values: ['mine.yaml'],
        ...options,
      },
    );

  test('points at the value, and names a key that the chart does read', async () => {
    const [finding] = await check(WEB, 'x: 1\nwebb:\n  tolerations: [{operator: Exists}]\n');
    expect(finding).toMatchObject({ level: 'warning', location: { file: 'mine.yaml', line: 3 } });
    expect(finding.message).toMatch(/^webb.tolerations from mine.yaml .*such as web.tolerations/s);
  });

  test.each([
    ['a misspelt key', WEB, { web: { toleration: [TOLERATION] } }, 'web.toleration '],
    ['a value whose twin is rendered', WEB, { web: TOLERANT, db: TOLERANT }, 'db.tolerations'],
    [
      'a value that the template spells out itself',
      pod('a', '  nodeSelector: {kubernetes.io/os: linux}\n'),
      { nodeSelector: { 'kubernetes.io/os': 'linux' } },
      'nodeSelector',
    ],
    ['a global that no chart reads', WEB, { global: TOLERANT }, 'global.tolerations'],
    ['a value that only a comment reads', `${WEB}{{/* {{ .Values.tolerations }} */}}`, TOLERANT, 'tolerations'],
  ])('fires on %s', async (_, templates, mine, name) => {
    expect((await check(templates, mine)).map(({ message }) => message.slice(0, name.length))).toEqual([name]);
  });

  test('fires on --set', async () => {
    const findings = await check(WEB, {}, {}, { set: ['nodeSelector.disk=ssd'] });
    expect(findings.map(({ message }) => message.split('\n')[0])).toEqual([
      'nodeSelector from --set has no effect: no template reads it',
    ]);
  });

  const subchart = { 'chart/charts/db/Chart.yaml': chartYaml('db'), 'chart/charts/db/templates/a.yaml': pod('db') };
  const disabled = (lines) => `${WEB}{{- if .Values.job.enabled }}\n${pod('job', lines)}{{- end }}`;

  test.each([
    ['is rendered', WEB, { web: TOLERANT }],
    ['is empty', WEB, { db: { tolerations: [] } }],
    ['is a subchart’s', WEB, { db: TOLERANT, web: TOLERANT }, subchart],
    ['is for a part that is off', disabled(knobsUnder('.Values.job')), { job: TOLERANT }],
    ['is handed to a part that is off', disabled(`{{- $job := .Values.job }}${knobsUnder('$job')}`), { job: TOLERANT }],
    [
      'is read where only a probe can tell',
      pod('a', '  tolerations: {{ tpl (.Files.Get "list") . }}\n'),
      { db: TOLERANT, web: { tolerations: '{{ toJson .Values.db.tolerations }}' } },
      { 'chart/list': '{{ tpl .Values.web.tolerations . }}' },
    ],
  ])('is quiet on a value that %s', async (_, ...given) => {
    expect(await check(...given)).toEqual([]);
  });
});
