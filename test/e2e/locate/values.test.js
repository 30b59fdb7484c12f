import { chartYaml, X86_IMAGE } from '../../support/project.js';
import { ARM, packaged, placesIn, pod, TAINTED } from './support.js';

const WEB = 'chart/templates/web.yaml';
const VALUES = 'chart/values.yaml';
const SELECTOR = 'nodeSelector: {{- toYaml .Values.nodeSelector | nindent 4 }}';
const PIN = 'nodeSelector:\n  kubernetes.io/arch: amd64 # here\n';
const HERE = 'kubernetes.io/arch: amd64 # here';
const DECOY = 'unused:\n  arch: amd64\n  nodeSelector:\n    kubernetes.io/arch: amd64\n';
const arch = (expression) => `nodeSelector:\n  kubernetes.io/arch: {{ ${expression} }}`;
const under = (key, text) => `${key}:\n${text.replace(/^(?=.)/gm, '  ')}`;
const requiring = (values) =>
  `affinity:\n  nodeAffinity:\n    requiredDuringSchedulingIgnoredDuringExecution:\n      nodeSelectorTerms:\n        - matchExpressions:\n            - key: kubernetes.io/arch\n              operator: In\n              values: ${values}\n`;
const lineToEdit = async (files, options) => (await placesIn(files, options)).map(([location]) => location);

test('a value is the line to edit, with the template line as related', async () => {
  const places = await placesIn({ [WEB]: pod(SELECTOR), [VALUES]: DECOY + PIN });
  expect(places).toEqual([[`${VALUES}: ${HERE}`, `${WEB}: ${SELECTOR}`]]);
});

test.each([
  ['its operator', 'value: "{{ .Values.sidecar }}"', 'SIDECAR_IMAGE'],
  ['a ConfigMap', 'valueFrom: {configMapKeyRef: {name: images, key: proxy}}', 'proxy: {{'],
])('the image of an injected sidecar is traced through %s', async (_, source, rendered) => {
  const injector = `containers:\n  - name: main\n    image: example.com/app:1\n    env: [{name: SIDECAR_IMAGE, ${source}}]`;
  const files = {
    [WEB]: pod('').replace('{name: web}', '{name: web, annotations: {dapr.io/enabled: "true"}}'),
    'chart/templates/injector.yaml': pod(injector, 'injector'),
    'chart/templates/images.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: images}\ndata:\n  proxy: {{ .Values.sidecar }}\n',
    [VALUES]: `sidecar: ${X86_IMAGE}\n`,
  };
  const [[location, ...related]] = await placesIn(files, { rule: 'spawned-pod-mismatch' });
  expect(location).toBe(`${VALUES}: sidecar: ${X86_IMAGE}`);
  expect(related).toEqual([expect.stringContaining(rendered), expect.stringContaining('dapr.io/enabled')]);
});

test('without fixes there is only the template line', async () => {
  expect(await placesIn({ [WEB]: pod(SELECTOR), [VALUES]: PIN }, { fixes: false })).toEqual([[`${WEB}: ${SELECTOR}`]]);
});

test('a value that only looks like the literal in the template is not blamed', async () => {
  expect(await placesIn({ [WEB]: pod(PIN), [VALUES]: DECOY + PIN })).toEqual([[`${WEB}: ${HERE}`]]);
});

test.each([
  ['a scalar', arch('.Values.cpu | quote'), 'cpu: amd64\n', 'cpu: amd64'],
  ['a change of case', arch('lower .Values.cpu'), 'cpu: AMD64\n', 'cpu: AMD64'],
  [
    'a range over a mapping',
    'nodeSelector:\n{{- range $k, $v := .Values.nodeSelector }}\n  {{ $k }}: {{ $v }}\n{{- end }}',
    PIN,
    HERE,
  ],
  [
    'an item of a list',
    arch('(last .Values.pools).cpu'),
    'pools:\n  - cpu: amd64\n  - cpu: amd64 # last\n',
    '- cpu: amd64 # last',
  ],
  ['a value that names another', arch('tpl .Values.cpu .'), 'cpu: "{{ .Values.real }}"\nreal: amd64\n', 'real: amd64'],
  [
    'YAML kept as a string',
    '{{- tpl .Values.extra . | nindent 2 }}',
    `extra: |\n  hostname: {{ .Release.Name }}\n  nodeSelector:\n    ${HERE}\n`,
    HERE,
  ],
  [
    'a list split at commas',
    requiring('{{ splitList "," .Values.cpus | toJson }}'),
    'cpus: amd64,s390x\n',
    'cpus: amd64,s390x',
  ],
  ['a list of values', requiring('{{ toJson .Values.cpus }}'), 'cpus:\n  - amd64\n  - s390x\n', 'cpus:'],
  ['a whole affinity', 'affinity: {{ toJson .Values.affinity }}', requiring('[amd64]'), 'values: [amd64]'],
  [
    'an expression of a whole affinity',
    'affinity: {{ toJson .Values.affinity }}',
    requiring('[amd64, s390x]'),
    '- key: kubernetes.io/arch',
  ],
  ['an anchor', SELECTOR, `shared: &pin\n  ${HERE}\nnodeSelector: *pin\n`, HERE],
  [
    'the value that shadows a global',
    arch('.Values.cpu | default .Values.global.cpu'),
    'global: {cpu: amd64}\ncpu: amd64\n',
    'cpu: amd64',
  ],
  [
    'the global behind an empty value',
    arch('.Values.cpu | default .Values.global.cpu'),
    'global: {cpu: amd64}\ncpu: ""\n',
    'global: {cpu: amd64}',
  ],
  [
    'a batch that another value makes Helm refuse',
    `{{ if ne .Values.unused.arch "amd64" }}{{ fail "no" }}{{ end }}\n${SELECTOR}`,
    PIN,
    HERE,
  ],
  [
    'a batch in which another value hides the field',
    `{{- if eq .Values.unused.arch "amd64" }}\n${SELECTOR}\n{{- end }}`,
    PIN,
    HERE,
  ],
])('a pin is traced through %s', async (_, template, values, text) => {
  expect(await lineToEdit({ [WEB]: pod(template), [VALUES]: DECOY + values })).toEqual([`${VALUES}: ${text}`]);
});

test('a schema and a NOTES.txt that refuse other values do not stop the trace', async () => {
  const files = {
    [WEB]: pod(arch('.Values.cpu')),
    [VALUES]: 'cpu: amd64\n',
    'chart/values.schema.json': JSON.stringify({ properties: { cpu: { enum: ['amd64', 'arm64'] } } }),
    'chart/templates/NOTES.txt': '{{ if ne .Values.cpu "amd64" }}{{ fail "unsupported" }}{{ end }}',
  };
  expect(await lineToEdit(files)).toEqual([`${VALUES}: cpu: amd64`]);
});

test('a value that cannot be probed leaves the template line', async () => {
  const template = `{{ if ne .Values.cpu "amd64" }}{{ fail "no" }}{{ end }}\n${arch('.Values.cpu')}`;
  expect(await placesIn({ [WEB]: pod(template), [VALUES]: 'cpu: amd64\n' })).toEqual([
    [`${WEB}: kubernetes.io/arch: {{ .Values.cpu }}`],
  ]);
});

describe("the layer that won Helm's merge", () => {
  const chart = { [WEB]: pod(SELECTOR), [VALUES]: PIN };

  test.each([
    [
      'the last -f file that has the key',
      { 'a.yaml': PIN, 'b.yaml': PIN, 'c.yaml': 'other: 1\n' },
      { values: ['a.yaml', 'b.yaml', 'c.yaml'] },
      `b.yaml: ${HERE}`,
    ],
    [
      'the default that a file only adds to',
      { 'a.yaml': 'nodeSelector: {kubernetes.io/os: linux}\n' },
      { values: ['a.yaml'] },
      `${VALUES}: ${HERE}`,
    ],
    [
      'a file that opens with a document marker',
      { 'a.yaml': `# mine\n---\n${PIN}---\n` },
      { values: ['a.yaml'] },
      `a.yaml: ${HERE}`,
    ],
    ['no file, for --set', {}, { set: ['other=1,nodeSelector.kubernetes\\.io/arch=amd64'] }, `${WEB}: ${SELECTOR}`],
    ['the default beside a --set', {}, { set: ['nodeSelector.kubernetes\\.io/os=linux'] }, `${VALUES}: ${HERE}`],
  ])('is %s', async (_, files, options, place) => {
    expect(await lineToEdit({ ...chart, ...files }, options)).toEqual([place]);
  });

  test("is each ci/ scenario's own file", async () => {
    const files = {
      [WEB]: pod(arch('required "cpu" .Values.cpu')),
      'chart/ci/a-values.yaml': 'cpu: amd64\n',
      'chart/ci/b-values.yaml': 'cpu: s390x\n',
      'chart/ci/c-values.yaml': 'cpu: arm64\n',
    };
    expect(await lineToEdit(files)).toEqual([
      'chart/ci/a-values.yaml: cpu: amd64',
      'chart/ci/b-values.yaml: cpu: s390x',
    ]);
  });
});

describe('subcharts', () => {
  const INNER = 'chart/charts/inner';
  const aliases = (...names) =>
    chartYaml('demo', { dependencies: names.map((alias) => ({ name: 'inner', version: '1.0.0', alias })) });
  const inner = {
    'Chart.yaml': chartYaml('inner'),
    'values.yaml': PIN,
    'templates/web.yaml': pod(SELECTOR, '{{ .Chart.Name }} '),
  };
  const inFolder = Object.fromEntries(Object.entries(inner).map(([file, content]) => [`${INNER}/${file}`, content]));

  test("of two aliases, one has the parent's override and the other the subchart's default", async () => {
    const files = { ...inFolder, 'chart/Chart.yaml': aliases('front', 'back'), [VALUES]: under('back', PIN) };
    expect(await lineToEdit(files)).toEqual([`${INNER}/values.yaml: ${HERE}`, `${VALUES}: ${HERE}`]);
  });

  test('an alias for another version is not in force, so the values go by the name of the chart', async () => {
    const files = {
      ...inFolder,
      'chart/Chart.yaml': aliases('front'),
      [`${INNER}/Chart.yaml`]: chartYaml('inner', { version: '2.0.0' }),
      [VALUES]: under('front', PIN),
    };
    expect(await lineToEdit(files)).toEqual([`${INNER}/values.yaml: ${HERE}`]);
  });

  test("a package's default leads to its dependency entry, and an override to the parent's values", async () => {
    const files = {
      'chart/charts/inner-1.0.0.tgz': packaged('inner', inner),
      'chart/Chart.yaml': aliases('front', 'back'),
      [VALUES]: under('back', PIN),
    };
    expect(await placesIn(files)).toEqual([
      ['chart/Chart.yaml: - name: inner'],
      [`${VALUES}: ${HERE}`, 'chart/Chart.yaml: - name: inner'],
    ]);
  });

  test.each([
    ["the parent's global beats the subchart's", 'global: {cpu: amd64}\n', VALUES],
    ["the subchart's own global counts where the parent has none", 'global: {}\n', `${INNER}/values.yaml`],
  ])('%s', async (_, values, file) => {
    const files = {
      ...inFolder,
      [`${INNER}/templates/web.yaml`]: pod(arch('.Values.global.cpu')),
      [`${INNER}/values.yaml`]: 'global: {cpu: amd64}\n',
      [VALUES]: values,
    };
    expect(await lineToEdit(files)).toEqual([`${file}: global: {cpu: amd64}`]);
  });
});

describe('images', () => {
  const config = { images: [{ pattern: '*', platforms: ['linux/amd64'] }] };
  const assembled = '{{ .Values.registry }}/{{ .Values.repository }}:{{ .Values.tag }}';
  const parts = (tag) => `registry: example.com\nrepository: team/x\ntag: ${tag}\nreplicas: 7\n`;
  const imagePlaces = (image, values, files, options) =>
    placesIn(
      {
        '.arch-lint.yaml': config,
        [WEB]: pod(`containers:\n  - name: main\n    image: "${image}"`),
        [VALUES]: values,
        ...files,
      },
      { rule: 'image-platform-mismatch', ...options },
    );

  test('an assembled image is put on its repository, with the other pieces as related', async () => {
    expect(await imagePlaces(assembled, parts(7))).toEqual([
      [
        `${VALUES}: repository: team/x`,
        `${WEB}: image: "${assembled}"`,
        `${VALUES}: registry: example.com`,
        `${VALUES}: tag: 7`,
        '.arch-lint.yaml: platforms:',
      ],
    ]);
  });

  test.each([
    ['a tag that names an architecture', assembled, parts('1.2-amd64'), {}, `${VALUES}: tag: 1.2-amd64`],
    ['the piece that the user overrode', assembled, parts('1.2.0'), { values: ['mine.yaml'] }, 'mine.yaml: tag: 2.0.0'],
    [
      'a tag that is also compared as a version',
      'x:{{ if semverCompare `>=1.2.0` .Values.tag }}{{ .Values.tag }}{{ end }}',
      parts('1.2.0'),
      {},
      `${VALUES}: tag: 1.2.0`,
    ],
    [
      'a value with a template in it',
      '{{ tpl .Values.image . }}',
      'image: "team/x:{{ .Chart.Version }}"\n',
      {},
      `${VALUES}: image: "team/x:{{ .Chart.Version }}"`,
    ],
    [
      'the template, where values give only the registry',
      '{{ .Values.registry }}/x:1',
      parts(7),
      {},
      `${WEB}: image: "{{ .Values.registry }}/x:1"`,
    ],
  ])('an image is put on %s', async (_, image, values, options, place) => {
    const [[location]] = await imagePlaces(image, values, { 'mine.yaml': 'tag: 2.0.0\n' }, options);
    expect(location).toBe(place);
  });
});

describe('other fields', () => {
  const container = (resources) => `containers: [{name: main, image: "example.com/app:1", resources: ${resources} }]`;
  const tooLarge = { rule: 'insufficient-resources' };
  const tainted = { rule: 'untolerated-taint', cluster: TAINTED };
  const baseline = { rule: 'pod-security', cluster: { ...ARM, admission: { podSecurity: 'baseline' } } };
  const gated = (condition) => `{{- if ${condition} }}\nhostNetwork: true\n{{- end }}`;

  test.each([
    [
      'a request',
      container('{{ toJson .Values.resources }}'),
      'port: 64\nresources:\n  requests:\n    cpu: 64\n',
      tooLarge,
      'cpu: 64',
    ],
    [
      'a number before a unit',
      container('{requests: {memory: {{ .Values.gib }}Gi}}'),
      'port: 64\ngib: 64\n',
      tooLarge,
      'gib: 64',
    ],
    [
      'a list of tolerations that lacks one',
      'tolerations: {{ toJson .Values.tolerations }}',
      'other: [{key: x, operator: Exists}]\ntolerations:\n  - {key: x, operator: Exists}\n',
      tainted,
      'tolerations:',
    ],
    [
      'tolerations kept as a string',
      'tolerations: {{ tpl .Values.tolerations . | nindent 4 }}',
      'tolerations: |\n  - key: gpu\n    operator: Exists\n',
      tainted,
      'tolerations: |',
    ],
    [
      'an empty selector',
      SELECTOR,
      'other: ""\nnodeSelector:\n  disk: ""\n',
      { rule: 'selector-mismatch' },
      'disk: ""',
    ],
    [
      'the name of a label',
      'nodeSelector:\n  {{ .Values.label }}: "yes"',
      'other: gpu\nlabel: gpu\n',
      { rule: 'selector-mismatch' },
      'label: gpu',
    ],
    [
      'a printed boolean',
      'hostNetwork: {{ .Values.hostNetwork }}',
      'other: {hostNetwork: true}\nhostNetwork: true\n',
      baseline,
      'hostNetwork: true',
    ],
    [
      'a printed boolean of another name',
      'hostNetwork: {{ .Values.bare }}',
      'other: true\nbare: true\n',
      baseline,
      'bare: true',
    ],
    [
      'a boolean behind an if',
      gated('.Values.hostNetwork'),
      'other: {hostNetwork: true}\nhostNetwork: true\n',
      baseline,
      'hostNetwork: true',
    ],
    [
      'a boolean among other conditions',
      gated('and .Values.enabled .Values.hostNetwork.enabled'),
      'enabled: true\nhostNetwork: {enabled: true}\n',
      baseline,
      'hostNetwork: {enabled: true}',
    ],
  ])('%s is traced', async (_, template, values, options, text) => {
    expect(await lineToEdit({ [WEB]: pod(template), [VALUES]: values }, options)).toEqual([`${VALUES}: ${text}`]);
  });

  test('a boolean that the template names but that does not decide is not blamed', async () => {
    const files = { [WEB]: pod(gated('or .Values.hostNetwork (eq 1 1)')), [VALUES]: 'hostNetwork: true\n' };
    expect(await lineToEdit(files, baseline)).toEqual([`${WEB}: hostNetwork: true`]);
  });

  test('a namespace is traced', async () => {
    const files = {
      [WEB]:
        'apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata:\n  name: lock\n  namespace: {{ .Values.lockIn }}\n',
      [VALUES]: 'other: kube-system\nlockIn: kube-system\n',
    };
    const places = await placesIn(files, {
      rule: 'protected-namespace',
      cluster: { ...ARM, admission: { protectedNamespaces: { policy: 'Guard', names: ['kube-system'] } } },
    });
    expect(places).toEqual([[`${VALUES}: lockIn: kube-system`, `${WEB}: namespace: {{ .Values.lockIn }}`]]);
  });

  test('a count of replicas is traced', async () => {
    const policy = `# METADATA\n# title: Many\n# description: Many.\n# custom: {level: error}\npackage archlint.rules.mine.many\n\nfindings contains {"message": "Many", "path": ["spec", "replicas"]} if input.object.spec.replicas > 2\n`;
    const template =
      'apiVersion: example.com/v1\nkind: Herd\nmetadata: {name: web}\nspec:\n  replicas: {{ int .Values.size }}\n';
    const files = { 'many.rego': policy, [WEB]: template, [VALUES]: 'retries: 3\nsize: 3\n' };
    expect(await lineToEdit(files, { rule: 'many', policies: ['many.rego'] })).toEqual([`${VALUES}: size: 3`]);
  });

  test.each([
    ['as data', '{{ toYaml . }}', `extra:\n  - ${pod('').replaceAll('\n', '\n    ')}`],
    ['as text', '{{ tpl . $ }}', `extra:\n  - |\n    ${pod('').replaceAll('\n', '\n    ')}`],
  ])('an object kept in values %s lacks its toleration there', async (_, print, values) => {
    const files = { [WEB]: `{{- range .Values.extra }}\n---\n${print}\n{{- end }}\n`, [VALUES]: values };
    expect(await lineToEdit(files, tainted)).toEqual([`${VALUES}: spec:`]);
  });
});
