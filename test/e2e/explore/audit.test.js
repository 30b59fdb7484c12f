import { headlines, TAINTED_CLUSTER } from '../../support/charts.js';
import { chartYaml } from '../../support/project.js';
import { chart, check, explore, pod, replay, takes, when } from './support.js';

const FIELDS = ['nodeSelector', 'tolerations', 'affinity', 'topologySpreadConstraints'];
const OFFERED = { nodeSelector: {}, tolerations: [], affinity: {}, topologySpreadConstraints: [] };
const placed = (name, options) =>
  pod(
    name,
    FIELDS.flatMap((field) => takes(field)),
    options,
  );
const offering = (field, lines) => chart({ [field]: OFFERED[field] }, { web: pod('web', lines) });
const inside = (field, ...lines) => [`  {{- with .Values.${field} }}`, ...lines, '  {{- end }}'];

describe('a broken placement value', () => {
  test.each([
    ['has no key', 'tolerations', ['  {{- toYaml . | nindent 2 }}'], /breaks the render.*did not find expected key/],
    [
      'is indented too little',
      'nodeSelector',
      ['  nodeSelector: {{- toYaml . | nindent 2 }}'],
      /entries under spec of Pod web/,
    ],
    [
      'is printed under another key',
      'topologySpreadConstraints',
      ['  affinity: {{- toYaml . | nindent 4 }}'],
      /no valid/,
    ],
    [
      'is not quoted',
      'nodeSelector',
      ['  nodeSelector: { {{ range $k, $v := . }}{{ $k }}: {{ $v }},{{ end }} }'],
      /no valid/,
    ],
    ['keeps one entry', 'tolerations', ['  tolerations: [{{ first . | toJson }}]'], /loses tolerations\[1\]/],
    [
      'repeats its key',
      'nodeSelector',
      ['  {{- range $k, $v := . }}', '  nodeSelector: { {{ $k }}: {{ quote $v }} }', '  {{- end }}'],
      /more than once/,
    ],
    ['needs an optional field', 'tolerations', ['  hostname: h{{ range . }}{{ len .value }}{{ end }}'], /nil pointer/],
    [
      'breaks where the chart supplies a selector',
      'topologySpreadConstraints',
      [
        '  hostname: h{{ range . }}{{ toJson . | len }}{{ if not .labelSelector }}{{ include "a" . }}{{ end }}{{ end }}',
      ],
      /no template/,
    ],
    ['is written twice', 'affinity', ['  affinity: {{ toJson . }}', '  affinity: {{ toJson . }}'], /twice/],
  ])('%s', async (_, field, lines, words) => {
    const folder = offering(field, inside(field, ...lines));
    const { findings, summary } = await explore(folder);
    expect(findings).toMatchObject([
      { rule: 'broken-placement-value', level: 'warning', message: expect.stringMatching(words) },
    ]);
    expect(lines).toContain(folder.lineAt(findings[0].location));
    expect(findings[0].related).toMatchObject([{ file: 'chart/values.yaml', line: 1 }]);
    expect(Object.keys(findings[0].values)).toEqual([field]);
    expect(summary.exitCode).toBe(0);
  });

  test('leaves a stray character behind', async () => {
    const lines = [
      '  hostname: web',
      '  {{- with .Values.nodeSelector }}]',
      '  nodeSelector: {{ toJson . }}',
      '  {{- end }}',
    ];
    expect((await explore(offering('nodeSelector', lines))).findings[0].message).toContain(
      'turns hostname into "web]"',
    );
  });

  test('has the wrong type in the schema', async () => {
    const folder = offering('tolerations', takes('tolerations')).write({
      'chart/values.yaml': 'tolerations: {}',
      'chart/values.schema.json': JSON.stringify({ properties: { tolerations: { type: 'object' } } }),
    });
    expect((await explore(folder)).findings[0].message).toContain("refused by the chart's schema");
  });

  test('in a hidden pod carries the switch too, and fails under plain Helm with its values', async () => {
    const job = when('.Values.job', pod('job', inside('tolerations', '  {{- toYaml . | nindent 2 }}')));
    const folder = chart(
      { ...OFFERED, job: false, other: false },
      { web: placed('web'), job, other: when('.Values.other', placed('other')) },
    );
    const broken = (await explore(folder)).findings.find(({ rule }) => rule === 'broken-placement-value');
    expect(Object.keys(broken.values)).toEqual(['job', 'tolerations']);
    expect(() => replay(folder, broken)).toThrow(/job\.yaml/);
  });
});

test.each([
  ['the usual blocks', OFFERED, FIELDS.flatMap((field) => takes(field))],
  ['a text for tpl', { affinity: null }, inside('affinity', '  affinity: {{- tpl . $ | nindent 4 }}')],
  ['a shape of its own', { nodeSelector: { key: '' } }, inside('nodeSelector.key', '  nodeSelector: { {{ . }}: a }')],
  ['a deliberate refusal', { affinity: {} }, inside('affinity', '  {{- fail "use the preset" }}')],
  [
    'an argument for an operator',
    { tolerations: [] },
    ['  initContainers: [{name: i, image: "example.com/app:1", args: [{{ toJson .Values.tolerations | quote }}]}]'],
  ],
  [
    'a fallback',
    { tolerations: [], global: { tolerations: [] } },
    takes('tolerations', 'tolerations | default .Values.global.tolerations'),
  ],
  [
    'a switch about placement',
    { spread: false, affinity: {} },
    [when('.Values.spread', `${takes('affinity').join('\n')}\n`)],
  ],
  [
    'a constraint that has to have a selector',
    { topologySpreadConstraints: [] },
    inside('topologySpreadConstraints', '  hostname: h{{ range . }}{{ len .labelSelector.matchLabels }}{{ end }}'),
  ],
  [
    'entries under keys, as a comment shows',
    '# tolerations:\n#   spot: {operator: Exists}\ntolerations: {}\n',
    inside('tolerations', '  tolerations: [{{ range $k, $v := . }}{{ merge (dict "key" $k) $v | toJson }},{{ end }}]'),
  ],
  ['an anchor', 'defaults: &all\n  tolerations: []\nweb: *all\n', takes('tolerations', 'web.tolerations')],
])('%s raises nothing', async (_, values, lines) => {
  expect((await check(chart(values, { web: pod('web', lines) }))).findings).toEqual([]);
});

test('a value that is merged over the pod is a knob, and takes the fix', async () => {
  const folder = chart('extra: {}\n', {
    '_pod.tpl': `{{- define "pod" }}\n${pod('web', [], { kind: 'Deployment' })}{{- end }}`,
    web: '{{ mergeOverwrite (include "pod" . | fromYaml) .Values.extra | toYaml }}',
  }).write({ 'tainted.yaml': TAINTED_CLUSTER });
  const report = await folder.check('chart', '-p', 'tainted.yaml');
  expect(headlines(report)).toEqual(['untolerated-taint error web']);
  expect(report.findings[0].fix.description).toContain('extra.spec.template.spec.tolerations');
});

test("a chart that builds its pod from a file takes its merge value for a knob, and its comment's form", async () => {
  const spread =
    '{{ range $k, $v := .Values.pod.topologySpreadConstraints }}{{ merge (dict "topologyKey" $k) $v | toJson }},{{ end }}';
  const folder = chart(
    'pod:\n  merge: {}\n  # topologySpreadConstraints:\n  #   zone: {maxSkew: 1}\n  topologySpreadConstraints: {}\n',
    {
      '_load.tpl':
        '{{ define "load" }}{{ tpl (.top.Files.Get .file) .top | fromYaml | mergeOverwrite (deepCopy .merge) | toYaml }}{{ end }}',
      web: '# kind: Pod\n{{ include "load" (merge (dict "file" "pod.yaml" "top" $) .Values.pod) }}',
    },
    { 'chart/pod.yaml': pod('web', [`  topologySpreadConstraints: [${spread}]`]), 'tainted.yaml': TAINTED_CLUSTER },
  );
  expect(headlines(await folder.check('chart', '-p', 'tainted.yaml'))).toEqual(['untolerated-taint error web']);
});

describe('partial placement', () => {
  const among = (odd, values = OFFERED) => {
    const server = (name) => placed(name, { kind: 'Deployment', replicas: 2 });
    return explore(chart(values, { a: server('a'), b: server('b'), odd }));
  };

  test('names each field that a hook misses', async () => {
    const { findings } = await among(pod('odd', takes('nodeSelector'), { kind: 'Job', hook: 'pre-delete' }));
    expect(headlines({ findings })).toEqual(['partial-placement warning odd']);
    expect(findings[0].message.match(/(?<=ignores ).*(?=, which)/g)).toEqual(['affinity and tolerations']);
  });

  test.each([
    ['a test', pod('odd', [], { hook: 'test' })],
    ['a DaemonSet', pod('odd', [], { kind: 'DaemonSet' })],
    [
      'one fixed replica beside the size of a disk',
      pod('odd', ['  hostname: h{{ .Values.odd.size }}', ...FIELDS.slice(0, 3).flatMap((field) => takes(field))], {
        kind: 'StatefulSet',
        replicas: 1,
      }),
    ],
    [
      'a pod with values of its own',
      pod(
        'odd',
        FIELDS.flatMap((field) => takes(field, `odd.${field}`)),
      ),
    ],
  ])('spares %s', async (_, odd) => {
    expect((await among(odd, { ...OFFERED, odd: {} })).findings).toEqual([]);
  });

  test.each([
    ['spares a custom resource whose spec is a value', '{{- toYaml .Values.pooler | nindent 2 }}', []],
    ['finds one whose spec is fixed', 'instances: 1', ['partial-placement warning odd']],
  ])('%s', async (_, line, wanted) => {
    const head = 'apiVersion: postgresql.cnpg.io/v1\nkind: Pooler\nmetadata: {name: odd}\n';
    const report = await among(`${head}spec:\n  type: rw\n  ${line}\n`, { ...OFFERED, pooler: { instances: 1 } });
    expect(headlines(report).filter((own) => own.startsWith('partial'))).toEqual(wanted);
  });

  test('asks no affinity of a Job that can be given a selector', async () => {
    const own = (name, fields, kind) =>
      pod(
        name,
        fields.flatMap((field) => takes(field, `${name}.${field}`)),
        { kind },
      );
    const server = (name) => own(name, ['nodeSelector', 'affinity'], 'Deployment');
    const among = (kind) =>
      explore(chart({ a: {}, b: {}, c: {} }, { a: server('a'), b: server('b'), c: own('c', ['nodeSelector'], kind) }));
    expect(headlines(await among('Job'))).toEqual([]);
    expect(headlines(await among('Deployment'))).toEqual(['partial-placement warning c']);
  });

  test('leaves a chart alone that has no values at all', async () => {
    const templates = { a: pod('a', takes('nodeSelector')), b: pod('b') };
    expect(headlines(await explore(chart({}, templates)))).toEqual([]);
    expect(headlines(await explore(chart({ colour: 'red' }, templates)))).toEqual(['partial-placement warning b']);
  });

  test("finds a pod that takes a component's tolerations and not its selector", async () => {
    const own = (name, ...fields) =>
      pod(
        name,
        fields.flatMap((field) => takes(field, `main.${field}`)),
      );
    const templates = {
      a: own('a', 'tolerations', 'nodeSelector'),
      b: own('b', 'tolerations'),
      c: pod('c'),
      d: pod('d'),
      e: pod('e'),
    };
    expect(headlines(await explore(chart({ main: {} }, templates)))).toEqual(['partial-placement warning b']);
  });
});

describe('an ignored value', () => {
  const gated = [when('.Values.warm', `${takes('nodeSelector').join('\n')}\n`)];
  const swallowed = [...takes('nodeSelector'), '  nodeSelector: {kubernetes.io/os: linux}'];
  const mine = 'nodeSelector: {kubernetes.io/arch: arm64}';

  test.each([
    ['is offered and never read', [], undefined, 'no template reads it', 'chart/values.yaml'],
    ['is only tested', inside('nodeSelector', '  hostname: a'), undefined, 'none prints it', 'chart/values.yaml'],
    ['hangs on an unrelated switch', gated, undefined, 'it depends on warm', 'chart/templates/web.yaml'],
    ['is lost to a repeated key', swallowed, undefined, 'writes nodeSelector again', 'chart/templates/web.yaml'],
    ['of the user hangs on an unrelated switch', gated, mine, 'it depends on warm', 'mine.yaml'],
    ['of the user is lost to a repeated key', swallowed, mine, 'writes nodeSelector again', 'mine.yaml'],
    ['of the user has dots in its key', takes('nodeSelector'), 'nodeSelector.role: a', 'is one key', 'mine.yaml'],
  ])('%s', async (_, lines, given, words, file) => {
    const folder = chart({ warm: false, nodeSelector: {} }, { web: pod('web', lines) }, { 'mine.yaml': given });
    const { findings } = await check(folder, ...(given ? ['-f', 'mine.yaml'] : []));
    expect(findings).toMatchObject([
      { rule: 'ignored-value', message: expect.stringContaining(words), location: { file } },
    ]);
  });

  test('is not one that a switched-off object may print', async () => {
    const map = when(
      '.Values.config.enabled',
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: {{ toJson .Values.config | quote }}}\n',
    );
    expect(
      (await check(chart({ config: { enabled: false, tolerations: [] } }, { web: pod('web'), map }))).findings,
    ).toEqual([]);
  });
});

test.each([
  [{ tolerations: [{ operator: 'Exists' }] }, ['db.tolerations']],
  [{ tolerations: [{ operator: 'Exists' }], db: { tolerations: [{ key: 'a', operator: 'Exists' }] } }, []],
])('the values %j stop at a subchart that has %j', async (mine, wanted) => {
  const folder = chart(
    {},
    { web: pod('web', takes('tolerations')) },
    {
      'chart/charts/db/Chart.yaml': chartYaml('db'),
      'chart/charts/db/templates/pod.yaml': pod('db', takes('tolerations')),
      'mine.yaml': mine,
    },
  );
  const { findings } = await check(folder, '-f', 'mine.yaml');
  expect(findings.map(({ level, message }) => [level, /subchart has (\S+)/.exec(message)[1]])).toEqual(
    wanted.map((name) => ['notice', name]),
  );
});
