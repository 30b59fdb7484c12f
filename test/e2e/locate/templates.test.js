import { chartYaml } from '../../support/project.js';
import { packaged, placesIn, pod, TAINTED } from './support.js';

const WEB = 'chart/templates/web.yaml';
const HELPERS = 'chart/templates/_helpers.tpl';
const PIN = 'nodeSelector:\n  kubernetes.io/arch: amd64 # here';
const HERE = 'kubernetes.io/arch: amd64 # here';
const define = (name, body) => `{{- define "${name}" -}}\n${body}\n{{- end }}\n`;
const requiring = (values) => `affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - key: kubernetes.io/arch # item
              operator: In
              ${values}`;
const templateLines = (files, options) => placesIn(files, { fixes: false, ...options });

test.each([
  [
    'after comments and branches that print nothing',
    { [WEB]: `{{/* a\nnodeSelector: b */}}\n{{ if false }}\n\n{{ end }}\n${pod(PIN)}` },
    `${WEB}: ${HERE}`,
  ],
  [
    'in the branch that was taken',
    { [WEB]: pod(`{{- if false }}\n${PIN.replace('here', 'not')}\n{{- else }}\n${PIN}\n{{- end }}`) },
    `${WEB}: ${HERE}`,
  ],
  ['in the last of two duplicate keys', { [WEB]: pod(`${PIN.replace('here', 'not')}\n${PIN}`) }, `${WEB}: ${HERE}`],
  ['in a file saved on Windows', { [WEB]: pod(PIN).replaceAll('\n', '\r\n') }, `${WEB}: ${HERE}`],
  [
    'under a quoted key',
    { [WEB]: pod('nodeSelector:\n  "kubernetes.io/arch": amd64') },
    `${WEB}: "kubernetes.io/arch": amd64`,
  ],
  [
    'in flow style over several lines',
    { [WEB]: pod('nodeSelector: {\n  kubernetes.io/os: linux,\n  kubernetes.io/arch: amd64\n  }') },
    `${WEB}: kubernetes.io/arch: amd64`,
  ],
  ['below a comment that ends in a comma', { [WEB]: pod(`# for now,\n${PIN}`) }, `${WEB}: ${HERE}`],
  [
    'behind a condition on its own line',
    { [WEB]: pod('nodeSelector:\n  {{ if true }}kubernetes.io/arch: amd64{{ end }}') },
    `${WEB}: {{ if true }}kubernetes.io/arch: amd64{{ end }}`,
  ],
  [
    'in an included helper',
    { [HELPERS]: define('pin', PIN), [WEB]: pod('{{- include "pin" . | nindent 2 }}') },
    `${HELPERS}: ${HERE}`,
  ],
  [
    'in a one-line helper that is not indented',
    { [HELPERS]: define('pin', HERE), [WEB]: pod('nodeSelector:\n  {{ include "pin" . }}') },
    `${HELPERS}: ${HERE}`,
  ],
  [
    'in a helper whose result the template looks into',
    {
      [HELPERS]: define('pin', PIN),
      [WEB]: pod('nodeSelector: {{ (include "pin" . | fromYaml).nodeSelector | toJson }}'),
    },
    `${HELPERS}: ${HERE}`,
  ],
  [
    'in the helper that won a merge',
    {
      [HELPERS]: define('low', PIN.replace('amd64 # here', 'arm64')) + define('high', PIN),
      [WEB]: pod(
        '{{- mergeOverwrite (include "low" . | fromYaml) (include "high" . | fromYaml) | toYaml | nindent 2 }}',
      ),
    },
    `${HELPERS}: ${HERE}`,
  ],
  [
    'in JSON that a helper prints',
    {
      [HELPERS]: define('pin', '{"nodeSelector":\n{"kubernetes.io/arch":"amd64"}}'),
      [WEB]: pod('{{- include "pin" . | fromJson | toYaml | nindent 2 }}'),
    },
    `${HELPERS}: {"kubernetes.io/arch":"amd64"}}`,
  ],
  [
    'in a file that goes through tpl',
    { 'chart/files/pod.yaml': pod(PIN), [WEB]: '{{ tpl (.Files.Get "files/pod.yaml") . }}' },
    `chart/files/pod.yaml: ${HERE}`,
  ],
  ['in an object with a random name', { [WEB]: pod(PIN, 'web-{{ randAlpha 6 | lower }} ') }, `${WEB}: ${HERE}`],
  [
    'in the second document of a template',
    { [WEB]: `${pod(PIN.replace('amd64 # here', 'arm64'), 'a')}---\n${pod(PIN, 'b')}` },
    `${WEB}: ${HERE}`,
  ],
  [
    'in an item of a List',
    { [WEB]: `apiVersion: v1\nkind: List\nitems:\n- ${pod(PIN).replaceAll('\n', '\n  ')}` },
    `${WEB}: ${HERE}`,
  ],
  [
    'on the item of a list of values',
    { [WEB]: pod(requiring('values:\n                # only this\n                - amd64')) },
    `${WEB}: - amd64`,
  ],
  [
    'on the item that an action prints',
    { [WEB]: pod(requiring('values:\n                - {{ "amd64" }}')) },
    `${WEB}: - {{ "amd64" }}`,
  ],
  [
    'on the list, where two lines could have written the item',
    {
      [WEB]: pod(
        requiring('values:\n{{- if false }}\n                - amd64\n{{- end }}\n                - {{ "amd64" }}'),
      ),
    },
    `${WEB}: values:`,
  ],
  [
    'on the expression, where it lists several',
    { [WEB]: pod(requiring('values: [amd64, s390x]')) },
    `${WEB}: - key: kubernetes.io/arch # item`,
  ],
  [
    'on the parent of a key that an action prints',
    { [WEB]: pod('nodeSelector: {{ dict "kubernetes.io/arch" "amd64" | toJson }}') },
    `${WEB}: nodeSelector: {{ dict "kubernetes.io/arch" "amd64" | toJson }}`,
  ],
  [
    'on the parent, where a printed duplicate beat the written key',
    { [WEB]: pod('nodeSelector:\n  kubernetes.io/arch: arm64\n  {{ dict "kubernetes.io/arch" "amd64" | toYaml }}') },
    `${WEB}: nodeSelector:`,
  ],
])('a pin is found %s', async (_, files, place) => {
  expect(await templateLines(files)).toEqual([[place]]);
});

test('each object of a range gets the line of its own branch', async () => {
  const body = pod(
    '{{- if eq . "a" }}\nnodeSelector: {kubernetes.io/arch: amd64}\n{{- else }}\nnodeSelector: {kubernetes.io/arch: s390x}\n{{- end }}',
    '{{ . }} ',
  );
  expect(await templateLines({ [WEB]: `{{- range list "a" "b" }}\n---\n${body}{{- end }}` })).toEqual([
    [`${WEB}: nodeSelector: {kubernetes.io/arch: amd64}`],
    [`${WEB}: nodeSelector: {kubernetes.io/arch: s390x}`],
  ]);
});

test.each([
  ["the pod's spec when the field is not rendered", '{{- if false }}\ntolerations: []\n{{- end }}', 'spec:'],
  ['the field when it is rendered empty', 'tolerations: []', 'tolerations: []'],
  ['the field when it is rendered null', 'tolerations:', 'tolerations:'],
])('a missing toleration is put on %s', async (_, lines, text) => {
  const places = await templateLines({ [WEB]: pod(lines) }, { cluster: TAINTED, rule: 'untolerated-taint' });
  expect(places).toEqual([[`${WEB}: ${text}`]]);
});

test('a removed API is put on its apiVersion', async () => {
  const files = {
    [WEB]: 'kind: PodDisruptionBudget\n{{- if true }}\napiVersion: policy/v1beta1\n{{- end }}\nmetadata: {name: web}\n',
  };
  const places = await templateLines(files, { rule: 'removed-api', kubeVersion: '1.30' });
  expect(places).toEqual([[`${WEB}: apiVersion: policy/v1beta1`]]);
});

test('a chart that refuses every marker keeps its finding, with the file but no line', async () => {
  const guard =
    '{{ if ne (include "pin" . | sha1sum) (.Files.Get "pin.txt" | sha1sum) }}{{ fail "changed" }}{{ end }}\n';
  const files = {
    [HELPERS]: define('pin', PIN),
    'chart/pin.txt': PIN,
    [WEB]: guard + pod('{{- include "pin" . | nindent 2 }}'),
  };
  expect(await templateLines(files)).toEqual([[WEB]]);
});

describe('subcharts', () => {
  const depending = (more) =>
    `apiVersion: v2\nname: demo\nversion: 1.0.0\ndependencies:\n  - name: inner\n    version: 1.0.0\n    ${more}\n`;
  const inner = (folder) => ({
    [`${folder}/Chart.yaml`]: chartYaml('inner'),
    [`${folder}/templates/web.yaml`]: pod(PIN),
  });
  const archive = () => packaged('inner', { 'templates/web.yaml': pod(PIN) });

  test.each([
    [
      'an alias leads to the folder',
      () => ({ 'chart/Chart.yaml': depending('alias: front'), ...inner('chart/charts/other') }),
      `chart/charts/other/templates/web.yaml: ${HERE}`,
    ],
    [
      'a file:// dependency leads to its own folder',
      () => ({ 'chart/Chart.yaml': depending('repository: file://../inner'), ...inner('inner') }),
      `inner/templates/web.yaml: ${HERE}`,
    ],
    [
      'a nested subchart leads to its folder',
      () => ({ 'chart/charts/mid/Chart.yaml': chartYaml('mid'), ...inner('chart/charts/mid/charts/inner') }),
      `chart/charts/mid/charts/inner/templates/web.yaml: ${HERE}`,
    ],
    [
      'a package leads to its dependency entry',
      () => ({ 'chart/Chart.yaml': depending(''), 'chart/charts/inner-1.0.0.tgz': archive() }),
      'chart/Chart.yaml: - name: inner',
    ],
    [
      'a package that no entry names leads to the archive',
      () => ({ 'chart/charts/inner-1.0.0.tgz': archive() }),
      'chart/charts/inner-1.0.0.tgz',
    ],
  ])('%s', async (_, files, place) => {
    expect(await templateLines(files())).toEqual([[place]]);
  });

  test("a packaged library's helper leads to the nearest line of the chart that includes it", async () => {
    const library = packaged('lib', {
      'Chart.yaml': chartYaml('lib', { type: 'library' }),
      'templates/_pin.tpl': define('pin', HERE),
    });
    const line = 'nodeSelector: {{- include "pin" . | nindent 4 }}';
    expect(await templateLines({ 'chart/charts/lib-1.0.0.tgz': library, [WEB]: pod(line) })).toEqual([
      [`${WEB}: ${line}`],
    ]);
  });

  test('a packaged chart that is checked itself leads to the archive', async () => {
    expect(await templateLines({ 'inner.tgz': archive() }, { paths: ['inner.tgz'] })).toEqual([['inner.tgz']]);
  });
});
