import { placesIn, pod } from './support.js';

const WEB = 'chart/templates/web.yaml';
const STRICT = { pools: [{ name: 'a', arch: 'amd64' }], admission: { latestTags: {} } };
const NAME = '{{ .Values.image.repository }}';

async function lineOf(image, tag, { files, ...options } = {}) {
  const chart = {
    [WEB]: pod(`containers:\n  - name: main\n    image: "${image}"`),
    'chart/templates/_helpers.tpl': `{{ define "image" }}${NAME}:{{ .Values.image.tag | default "latest" }}{{ end }}`,
    'chart/values.yaml': `image:\n  repository: example.com/app\n  tag: ${tag}\n`,
    ...files,
  };
  const [[location]] = await placesIn(chart, { rule: 'platform-restriction', cluster: STRICT, ...options });
  return location;
}

test.each([
  ['a value gives it', `${NAME}:{{ .Values.image.tag }}`, 'latest'],
  ['a helper fills it in', '{{ include "image" . }}', '""'],
  ['it is left out', `${NAME}{{ with .Values.image.tag }}:{{ . }}{{ end }}`, 'null'],
])('a floating tag sits on the tag where %s', async (_, image, tag) => {
  expect(await lineOf(image, tag)).toBe(`chart/values.yaml: tag: ${tag}`);
});

test('it does so even if only the name is overridden', async () => {
  const options = { files: { 'prod.yaml': { image: { repository: 'example.com/mine' } } }, values: ['prod.yaml'] };
  expect(await lineOf('{{ include "image" . }}', 'latest', options)).toBe('chart/values.yaml: tag: latest');
});

test('a tag that the template spells out sits in the template', async () => {
  expect(await lineOf(`${NAME}:latest`, '""')).toBe(`${WEB}: image: "${NAME}:latest"`);
});

test.each(['1.2.0+build', '""'])('the invalid tag %s sits on the tag', async (tag) => {
  const line = await lineOf(`${NAME}:{{ .Values.image.tag }}`, tag, { rule: 'invalid-field' });
  expect(line).toBe(`chart/values.yaml: tag: ${tag}`);
});

test.each([
  [`${NAME}:{{ .Values.image.tag }}`],
  [`{{ with .Values.image.registry }}{{ . }}/{{ end }}${NAME}:1.0`],
  [`example.com/${NAME}:{{ .Values.image.tag }}`],
])('an empty name sits on its value in %s', async (image) => {
  const files = { 'chart/values.yaml': 'image:\n  registry: ""\n  repository: ""\n  tag: v1\n' };
  expect(await lineOf(image, '', { files, rule: 'invalid-field' })).toBe('chart/values.yaml: repository: ""');
});
