import { blockersOf, mayBeReached, undecidedOf } from '../../../../src/render/helm/outline/outline.ts';
import { valuePathsIn } from '../../../../src/render/helm/outline/terms.ts';
import { dotted } from '../../../../src/support/keys.ts';
import { outlined } from './chart.js';

const helpers = (text) => ({ 'templates/_helpers.tpl': text });
const printsIn = ({ documents }) => documents.flatMap(({ prints }) => prints);
const printed = (template) => printsIn(template).flatMap(({ term }) => valuePathsIn(term).map(dotted));

test.each([
  ['a with', '{{ with .Values.web }}{{ .size }}{{ end }}', ['web.size']],
  ['a variable', '{{ $web := .Values.web }}{{ $web.size }}', ['web.size']],
  ['brackets', '{{ (.Values.web).size }}', ['web.size']],
  ['an index', '{{ index .Values "my-web" "size" }}', ['my-web.size']],
  ['a dig', '{{ dig "web" "size" 1 .Values }}', ['web.size']],
  ['a default', '{{ .Values.a | default .Values.b }}', ['a', 'b']],
  ['a merge', '{{ (mergeOverwrite (dict) .Values.a .Values.b).size }}', ['b.size', 'a.size']],
  ['each entry of a range', '{{ range .Values.parts }}{{ .size }}{{ end }}', ['parts.a.size', 'parts.b.size']],
  ['the top, within a range', '{{ range .Values.jobs }}{{ $.Values.size }}{{ end }}', ['size']],
  ['no comment', '{{/* {{ .Values.size }} */}}', []],
  ['no condition of a ternary', '{{ ternary .Values.a .Values.b .Values.live }}', ['a', 'b']],
])('a printed value is followed through %s', (_, text, wanted) => {
  expect(printed(outlined(text, { parts: { a: {}, b: {} } }).template)).toEqual(wanted);
});

test('a helper prints what it was handed, under the key before it', () => {
  const { template } = outlined(
    '{{ include "place" (dict "own" .Values.web) }}',
    {},
    helpers('{{ define "place" }}tolerations:\n  {{ toYaml .own.allowed }}{{ end }}'),
  );
  const [print] = printsIn(template);
  expect([print.under, valuePathsIn(print.term), print.file.name]).toEqual([
    'tolerations',
    [['web', 'allowed']],
    'templates/_helpers.tpl',
  ]);
});

test('a key that is read from what a helper returns is known to be unfollowed', () => {
  const text = '{{ .Values.web.affinity }}{{ (include "all" . | fromYaml).pod.tolerations }}';
  const { reads, unfollowed } = outlined(text).template;
  expect([reads, unfollowed]).toEqual([[['web', 'affinity']], [['pod', 'tolerations']]]);
});

test("a subchart's template reads below its name, but for globals, and hangs on its condition", () => {
  const { outline } = outlined(
    '',
    { db: { enabled: false } },
    {
      'Chart.yaml': { name: 'demo', dependencies: [{ name: 'db', condition: 'db.enabled' }] },
      'charts/db/Chart.yaml': { name: 'db' },
      'charts/db/templates/pod.yaml': '{{ .Values.size }}{{ .Values.global.zone }}',
    },
  );
  const template = outline.of(outline.templates.at(-1));
  expect(printed(template)).toEqual(['db.size', 'global.zone']);
  expect(blockersOf(printsIn(template)[0], outline.values())).toMatchObject([{ code: 'the dependency db' }]);
});

test.each([
  ['.Values.live', { live: true }, 'surely'],
  ['.Values.list', { list: [] }, 'never'],
  ['and .Values.live (ne .Values.mode "a")', { live: true, mode: 'a' }, 'never'],
  ['include "isOn" .', { live: true }, 'surely'],
  ['include "isOn" .', { live: false }, 'never'],
  ['lookup "v1" "Secret" "" "a"', {}, 'maybe'],
  ['and (lookup "v1" "Secret" "" "a") .Values.live', { live: false }, 'never'],
  ['or (.Capabilities.APIVersions.Has "a/v1") .Values.live', { live: true }, 'surely'],
])('under %s, with %j, a line is %s reached', (condition, values, wanted) => {
  const isOn = helpers('{{- define "isOn" }}{{ if .Values.live }}yes{{ end }}{{ end }}');
  const [site] = outlined(`{{ if ${condition} }}\nkind: Pod\n{{ end }}`, values, isOn).template.documents[0].kinds;
  const ifAtAll = undecidedOf(site, values).length > 0 ? 'maybe' : 'surely';
  expect(mayBeReached(site, values) ? ifAtAll : 'never').toBe(wanted);
});

test('each document has its own kinds and keys', () => {
  const { documents } = outlined('kind: Service\n---\napiVersion: apps/v1\nkind: Deployment\n  containers:\n').template;
  expect(documents).toMatchObject([
    { kinds: [{ kind: 'Service' }], keys: [] },
    { kinds: [{ kind: 'Deployment', group: 'apps' }], keys: [{ key: 'containers' }] },
  ]);
});

test('a helper that includes itself ends, and a template that is too much says so', () => {
  const loop = helpers('{{ define "loop" }}kind: {{ include "loop" . }}{{ end }}');
  expect(outlined('{{ include "loop" . }}', {}, loop).template.isWhole).toBe(true);
  expect(outlined(`${'{{ range until 40 }}'.repeat(4)}a${'{{ end }}'.repeat(4)}`).template.isWhole).toBe(false);
});
