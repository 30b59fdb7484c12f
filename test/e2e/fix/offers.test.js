import { parse } from 'yaml';
import { chartYaml, project, workload, X86_IMAGE } from '../../support/project.js';
import {
  ARM,
  chartProject,
  filesAfter,
  findingsIn,
  knob,
  knobsUnder,
  MIXED,
  pod,
  TAINTED,
  TOLERATION,
  X86,
} from './charts.js';

const VALUES = 'chart/values.yaml';
const ARCH = 'kubernetes.io/arch';
const OTHER = { key: 'other', operator: 'Exists' };
const PINNED = { nodeSelector: { [ARCH]: 'amd64' } };
const WITH_MINE = { values: ['mine.yaml'] };
const terms = (...values) => ({
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: ARCH, operator: 'In', values }] }],
    },
  },
});
const inheriting = (name) =>
  pod(name, knob('tolerations', `.Values.${name}.tolerations | default .Values.global.tolerations`));
const ARCH_IN_AFFINITY = `{{- with .Values.arch }}\n  affinity: ${JSON.stringify(terms('{{ . }}'))}\n{{- end }}\n`;

async function fixesOf(rule, folder, options) {
  const findings = (await findingsIn(folder, options)).filter((finding) => finding.rule === rule);
  expect(findings).not.toEqual([]);
  return findings.map(({ fix, message }) => {
    if (!fix) throw new Error(message);
    return Object.fromEntries(Object.entries(filesAfter(folder, fix)).map(([file, text]) => [file, parse(text)]));
  });
}

describe('a toleration', () => {
  test.each([
    ['joins those that are there', pod('a'), { tolerations: [OTHER] }, [{ tolerations: [OTHER, TOLERATION] }]],
    ['goes under a key that values.yaml omits', pod('a'), { other: 1 }, [{ other: 1, tolerations: [TOLERATION] }]],
    ['replaces a default of the wrong type', pod('a'), { tolerations: {} }, [{ tolerations: [TOLERATION] }]],
    [
      'goes in one global rather than in each component',
      inheriting('a') + inheriting('b'),
      { global: {}, a: {}, b: {} },
      Array(2).fill({ global: { tolerations: [TOLERATION] }, a: {}, b: {} }),
    ],
    [
      'takes along what the component inherited',
      inheriting('a') +
        pod('b', `  tolerations: {{ append .Values.global.tolerations (dict "operator" "Exists") | toJson }}\n`),
      { global: { tolerations: [OTHER] }, a: {} },
      [{ global: { tolerations: [OTHER] }, a: { tolerations: [OTHER, TOLERATION] } }],
    ],
    [
      'finds a value that is read within a range',
      `{{- range $name, $part := .Values.parts }}\n${pod('{{ $name }}', knobsUnder('$part'))}{{- end }}`,
      { parts: { a: { size: 1 } } },
      [{ parts: { a: { size: 1, tolerations: [TOLERATION] } } }],
    ],
    [
      'finds a value in a list',
      `{{- range .Values.parts }}\n${pod('{{ .name }}', knobsUnder(''))}{{- end }}`,
      { parts: [{ name: 'a' }] },
      [{ parts: [{ name: 'a', tolerations: [TOLERATION] }] }],
    ],
    [
      'finds a value by another name',
      pod('a', '  tolerations: {{ toJson .Values.allowed }}\n'),
      { allowed: [] },
      [{ allowed: [TOLERATION] }],
    ],
    [
      'is a text where the chart wants one',
      pod(
        'a',
        '{{- if .Values.tolerations }}\n  tolerations: {{- tpl .Values.tolerations . | nindent 4 }}\n{{- end }}\n',
      ),
      { tolerations: '' },
      [{ tolerations: '- key: dedicated\n  operator: Equal\n  value: infra\n  effect: NoSchedule\n' }],
    ],
    [
      'is found beside a value that breaks the probe',
      pod('a', `${knobsUnder('.Values')}{{- if .Values.oldTolerations }}{{ fail "renamed" }}{{ end }}`),
      { oldTolerations: [] },
      [{ oldTolerations: [], tolerations: [TOLERATION] }],
    ],
    [
      'also goes in the value that the template tests instead',
      pod('a', '{{- if .Values.tolerations }}\n  tolerations: {{ toJson .Values.job.tolerations }}\n{{- end }}\n'),
      { tolerations: [], job: { tolerations: [] } },
      [{ tolerations: [TOLERATION], job: { tolerations: [TOLERATION] } }],
    ],
    [
      'is found for a pod with a random name',
      pod('a{{ randAlpha 5 | lower }}'),
      { x: 1 },
      [{ x: 1, tolerations: [TOLERATION] }],
    ],
  ])('%s', async (_, templates, values, wanted) => {
    const fixes = await fixesOf('untolerated-taint', chartProject(TAINTED, templates, values));
    expect(fixes).toEqual(wanted.map((after) => ({ [VALUES]: after })));
  });

  test('goes in the last -f file, with the list that it would hide', async () => {
    const files = { 'first.yaml': { tolerations: [OTHER] }, 'mine.yaml': { x: 1 } };
    const folder = chartProject(TAINTED, pod('a'), {}, files);
    expect(await fixesOf('untolerated-taint', folder, { values: ['first.yaml', 'mine.yaml'] })).toEqual([
      { 'mine.yaml': { x: 1, tolerations: [OTHER, TOLERATION] } },
    ]);
  });

  test('goes in the ci file that would hide it', async () => {
    const folder = chartProject(
      TAINTED,
      pod('a'),
      { tolerations: [TOLERATION] },
      { 'chart/ci/a-values.yaml': { tolerations: [OTHER] } },
    );
    expect(await fixesOf('untolerated-taint', folder)).toEqual([
      { 'chart/ci/a-values.yaml': { tolerations: [OTHER, TOLERATION] } },
    ]);
  });
});

describe('a pin', () => {
  const subchart = {
    'chart/Chart.yaml': chartYaml('demo', { dependencies: [{ name: 'inner', alias: 'front', version: '1.0.0' }] }),
    'chart/charts/inner/Chart.yaml': chartYaml('inner'),
    'chart/charts/inner/values.yaml': PINNED,
    'chart/charts/inner/templates/a.yaml': pod('a'),
  };

  test.each([
    ['is deleted where it stands', pod('a'), PINNED, {}, { [VALUES]: { nodeSelector: {} } }],
    ['is deleted from the user’s file', pod('a'), {}, { 'mine.yaml': PINNED }, { 'mine.yaml': { nodeSelector: {} } }],
    [
      'is hidden by null where it is the chart’s default',
      pod('a'),
      PINNED,
      { 'mine.yaml': { x: 1 } },
      { 'mine.yaml': { x: 1, nodeSelector: { [ARCH]: null } } },
    ],
    [
      'is hidden by null where it is a subchart’s default',
      '',
      {},
      { ...subchart, 'mine.yaml': { x: 1 } },
      { 'mine.yaml': { x: 1, front: { nodeSelector: { [ARCH]: null } } } },
    ],
    [
      'is deleted from a subchart, as Helm 4 ignores a parent’s null',
      '',
      {},
      subchart,
      { 'chart/charts/inner/values.yaml': { nodeSelector: {} } },
    ],
    [
      'goes with the scalar that feeds it',
      pod('a', ARCH_IN_AFFINITY),
      { arch: 'amd64', x: 1 },
      {},
      { [VALUES]: { x: 1 } },
    ],
    [
      'is widened in an affinity',
      pod('a', knob('affinity')),
      { affinity: terms('amd64') },
      {},
      { [VALUES]: { affinity: terms('amd64', 'arm64') } },
    ],
    [
      'is moved where a value is the one item of its list',
      pod('a', `  affinity: ${JSON.stringify(terms('{{ .Values.arch }}'))}\n`),
      { arch: 'amd64' },
      {},
      { [VALUES]: { arch: 'arm64' } },
    ],
    [
      'is moved by a value that values.yaml omits',
      pod('a', `  nodeSelector:\n    ${ARCH}: {{ .Values.arch | default "amd64" }}\n`),
      { x: 1 },
      {},
      { [VALUES]: { x: 1, arch: 'arm64' } },
    ],
    [
      'is overridden where it is the template’s default',
      pod('a', `  nodeSelector: {{ .Values.nodeSelector | default (dict "${ARCH}" "amd64") | toJson }}\n`),
      { nodeSelector: {} },
      {},
      { [VALUES]: { nodeSelector: { [ARCH]: 'arm64' } } },
    ],
    [
      'is respelled where that is all that is wrong',
      pod('a', knob('affinity')),
      { affinity: terms('aarch64') },
      {},
      { [VALUES]: { affinity: terms('arm64') } },
    ],
    [
      'is moved where the template must have one',
      pod('a', `  nodeSelector:\n    ${ARCH}: {{ .Values.arch | default "amd64" }}\n`),
      { arch: 'amd64' },
      {},
      { [VALUES]: { arch: 'arm64' } },
    ],
  ])('%s', async (_, templates, values, files, wanted) => {
    const folder = chartProject(ARM, templates, values, files);
    expect(await fixesOf('arch-mismatch', folder, files['mine.yaml'] && WITH_MINE)).toEqual([wanted]);
  });

  test('that hides a taint goes together with each pod’s toleration', async () => {
    const pinned = (name) => pod(name, knob('nodeSelector') + knob('tolerations', `.Values.${name}.tolerations`));
    const cluster = { pools: [{ ...TAINTED.pools[0], arch: 'arm64' }] };
    const folder = chartProject(cluster, pinned('a') + pinned('b'), { ...PINNED, a: {}, b: {} });
    const tolerant = { tolerations: [TOLERATION] };
    expect(await fixesOf('arch-mismatch', folder)).toEqual(
      Array(2).fill({ [VALUES]: { nodeSelector: {}, a: tolerant, b: tolerant } }),
    );
  });

  test('that a pod has through a merge key gets a fix that holds without the anchor’s', async () => {
    const templates = ['a', 'b'].map((name) => pod(name, knobsUnder(`.Values.${name}`))).join('');
    const folder = chartProject(ARM, templates, `a: &a\n  nodeSelector: {${ARCH}: amd64}\nb:\n  <<: *a\n`);
    const [, second] = await fixesOf('arch-mismatch', folder);
    expect(second[VALUES].b.nodeSelector).toEqual({});
  });

  test('that is needless is lifted without leaving an empty term', async () => {
    const folder = chartProject(MIXED, pod('a', knob('affinity')), { affinity: terms('amd64') });
    expect(await fixesOf('needless-arch-pin', folder)).toEqual([{ [VALUES]: { affinity: {} } }]);
  });

  test('is spelled as the kubelet does, even over an unknown image', async () => {
    const folder = chartProject(X86, pod('a', undefined, { image: 'example.com/new:1' }), {
      nodeSelector: { [ARCH]: 'x86_64' },
    });
    expect(await fixesOf('unknown-arch', folder)).toEqual([{ [VALUES]: PINNED }]);
  });

  test('is added to the one pod that needs it, beside its other labels', async () => {
    const selecting = (name, image) =>
      pod(name, knob('nodeSelector', `.Values.${name}.nodeSelector | default .Values.global.nodeSelector`), { image });
    const linux = { 'kubernetes.io/os': 'linux' };
    const values = { global: { nodeSelector: linux }, a: {}, b: {} };
    const folder = chartProject(MIXED, selecting('a', X86_IMAGE) + selecting('b'), values);
    expect(await fixesOf('image-platform-mismatch', folder)).toEqual([
      { [VALUES]: { ...values, a: { nodeSelector: { ...linux, [ARCH]: 'amd64' } } } },
    ]);
  });

  test('is added as an affinity where no value sets the selector', async () => {
    const folder = chartProject(MIXED, pod('a', knob('affinity'), { image: X86_IMAGE }), { affinity: {} });
    expect(await fixesOf('image-platform-mismatch', folder)).toEqual([{ [VALUES]: { affinity: terms('amd64') } }]);
  });
});

test('of two selectors that clash, the chart’s default gives way to the user’s', async () => {
  const pools = ['old', 'new'].map((name) => ({ name, arch: 'amd64', labels: { [name]: 'x' } }));
  const folder = chartProject(
    { pools },
    pod('a'),
    { nodeSelector: { old: 'x' } },
    { 'mine.yaml': { nodeSelector: { new: 'x' } } },
  );
  expect(await fixesOf('selector-mismatch', folder, WITH_MINE)).toEqual([
    { 'mine.yaml': { nodeSelector: { new: 'x', old: null } } },
  ]);
});

test('a rollout is unblocked through a strategy that is not rendered yet', async () => {
  const rule = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'app' } } };
  const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [rule] } };
  const folder = chartProject(X86, workload({ replicas: 3, pod: { affinity } }), { updateStrategy: {} });
  const template = 'chart/templates/all.yaml';
  folder.write({ [template]: folder.read(template) + knob('strategy', '.Values.updateStrategy') });
  expect(await fixesOf('rollout-deadlock', folder)).toEqual([
    { [VALUES]: { updateStrategy: { rollingUpdate: { maxUnavailable: 1 } } } },
  ]);
});

test('objects leave a protected namespace by the one value that puts them there', async () => {
  const role = (name) =>
    `---\napiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata:\n  name: ${name}\n  namespace: {{ .Values.lease }}\n`;
  const folder = chartProject(X86, role('a') + role('b'), { lease: 'kube-system' });
  const fixes = await fixesOf('protected-namespace', folder, { profiles: ['aks-automatic'], namespace: 'apps' });
  expect(fixes).toEqual(Array(2).fill({ [VALUES]: { lease: 'apps' } }));
});

test('a manifest is fixed in the item that is at fault', async () => {
  const list = (spec) => ({
    apiVersion: 'v1',
    kind: 'List',
    items: [workload({ name: 'a' }), workload({ name: 'b', pod: spec })],
  });
  const folder = project({ 'cluster.yaml': ARM, 'app.yaml': list(PINNED) });
  expect(await fixesOf('arch-mismatch', folder, { paths: ['app.yaml'] })).toEqual([{ 'app.yaml': list({}) }]);
});

describe('there is no fix, and the finding says why', () => {
  const COMPUTED = '  tolerations: {{ list | toJson }}\n';
  const strict = { type: 'object', properties: { tolerations: { maxItems: 0 } } };
  const shared = pod('a') + pod('b', undefined, { image: X86_IMAGE });

  test.each([
    [
      'when the image’s platforms are unknown',
      ARM,
      pod('a', undefined, { image: 'example.com/new:1' }),
      PINNED,
      {},
      {},
      /platforms of example.com\/new:1 are unknown/,
    ],
    [
      'when another pod needs the same pin',
      MIXED,
      shared,
      PINNED,
      {},
      {},
      /pin is needed: example.com\/x86:1 has only linux\/amd64/,
    ],
    [
      'when the value comes from --set',
      ARM,
      pod('a'),
      {},
      {},
      { set: ['nodeSelector.kubernetes\\.io/arch=amd64'] },
      /given with --set/,
    ],
    [
      'when the chart’s schema refuses it',
      TAINTED,
      pod('a'),
      {},
      { 'chart/values.schema.json': JSON.stringify(strict) },
      {},
      /would no longer render/,
    ],
    [
      'when it would bring another error',
      { pools: [{ ...TAINTED.pools[0], arch: 'arm64' }] },
      pod('a', `${knob('nodeSelector')}${COMPUTED}`),
      PINNED,
      {},
      {},
      /would bring untolerated-taint on cluster/,
    ],
    [
      'when no value reaches the field',
      TAINTED,
      pod('a', COMPUTED),
      {},
      {},
      {},
      /no value was found that adds to the pod's tolerations/,
    ],
    [
      'when the template computes the pin',
      ARM,
      pod('a', `  nodeSelector: {{ dict "${ARCH}" "amd64" | toJson }}\n`),
      {},
      {},
      {},
      /no value was found that sets this field/,
    ],
    [
      'when the only probe does not render',
      TAINTED,
      pod('a', `${COMPUTED}{{- if .Values.tolerations }}{{ fail "no" }}{{ end }}`),
      {},
      {},
      {},
      /a render with trial values failed/,
    ],
    [
      'when the pod would lose a selector',
      TAINTED,
      pod(
        'a',
        `${knob('tolerations')}{{- if not .Values.tolerations }}\n  nodeSelector: {kubernetes.io/os: linux}\n{{- end }}\n`,
      ),
      {},
      {},
      {},
      /would cost Pod a its nodeSelector/,
    ],
  ])('%s', async (_, cluster, templates, values, files, options, reason) => {
    const findings = await findingsIn(chartProject(cluster, templates, values, files), options);
    expect(findings.filter(({ fix }) => fix)).toEqual([]);
    expect(findings.map(({ message }) => message).join('\n')).toMatch(reason);
  });

  test.each([
    ['with a knob', pod('a')],
    ['without one', pod('a', '')],
  ])('when another profile refuses the toleration, which is then not advised %s', async (_, templates) => {
    const findings = await findingsIn(chartProject(X86, templates, {}), {
      profiles: ['aks-system-only', 'aks-automatic'],
    });
    const { fix, message } = findings.find(({ rule }) => rule === 'untolerated-taint');
    expect(fix).toBeUndefined();
    expect(message).toContain('aks-automatic refuses the toleration');
    expect(message).not.toMatch(/tolerate \{/);
  });
});

test('a change that would harm the object on another profile is not advised either', async () => {
  const agent = workload({ kind: 'DaemonSet', pod: PINNED });
  const hybrid = { pools: [...X86.pools, { ...TAINTED.pools[0], arch: 'arm64' }] };
  const folder = project({ 'cluster.yaml': ARM, 'hybrid.yaml': hybrid, 'app.yaml': agent });
  const findings = await findingsIn(folder, { paths: ['app.yaml'], profiles: ['cluster.yaml', 'hybrid.yaml'] });
  const { message } = findings.find(({ rule }) => rule === 'arch-mismatch');
  expect(message).toContain('would bring daemonset-gap on hybrid');
  expect(message).toContain('Give cluster and hybrid values of their own');
  expect(message).not.toContain('Lift the pin');
});

test('one pod’s harmful fix does not cost the others theirs', async () => {
  const trap = '{{- if .Values.b.tolerations }}\n  nodeSelector: {disk: none}\n{{- end }}\n';
  const templates = pod('a', knobsUnder('.Values.a')) + pod('b', knob('tolerations', '.Values.b.tolerations') + trap);
  const findings = await findingsIn(chartProject(TAINTED, templates, { a: {}, b: {} }), { explore: false });
  expect(findings.map(({ object, fix }) => [object.name, !!fix]).sort()).toEqual([
    ['a', true],
    ['b', false],
  ]);
});

test('a fix that breaks the render is singled out', async () => {
  const schema = { properties: { b: { additionalProperties: false } } };
  const templates = ['a', 'b', 'c'].map((name) => pod(name, knobsUnder(`.Values.${name}`))).join('');
  const folder = chartProject(
    TAINTED,
    templates,
    { a: {}, b: {}, c: {} },
    { 'chart/values.schema.json': JSON.stringify(schema) },
  );
  expect(
    (await findingsIn(folder))
      .filter(({ fix }) => fix)
      .map(({ object }) => object.name)
      .sort(),
  ).toEqual(['a', 'c']);
});
