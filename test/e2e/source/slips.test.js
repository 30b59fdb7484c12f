import { check } from '../../support/library.js';
import { APP_IMAGE, chartYaml, lock, project, toYaml } from '../../support/project.js';

const NBSP = '\u00a0';
const NAMED = 'no-break space (U+00A0)';
const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: main
      image: ${APP_IMAGE}
`;
const object = (kind) => `apiVersion: v1\nkind: ${kind}\nmetadata: {name: other}\n`;
const chart = (template, more) => ({ 'web/Chart.yaml': chartYaml(), 'web/templates/a.yaml': template, ...more });
const run = (files, options) =>
  check({ cwd: project(files).dir, profiles: ['arm64'], offline: true, fixes: false, ...options });
const saying = (words) => expect.stringContaining(words);

describe('a manifest that a search finds', () => {
  const rule = `${object('ConfigMap')}data:\n  quoted: "{{ $labels.job }}"\n  script: |\n    {{ x }}\n    image: \${X}\n`;

  test.each([
    ['a tab', `${POD}\tnodeSelector: {}\n`, 9, 'Tabs'],
    ['a tab before its first key', `\t${POD}`, 1, 'not valid YAML'],
    ['a tab, and an indent on every other line', `${POD.replace(/^(?=.)/gm, '  ')}\ta: 1\n`, 9, 'not valid YAML'],
    ['conflict markers', `${POD}<<<<<<< HEAD\n  a: 1\n=======\n  a: 2\n>>>>>>> topic\n`, 9, 'merge conflict'],
    ['a tab below text that only looks like placeholders', `${rule}---\n${POD}\ta: 1\n`, 18, 'Tabs'],
    ['JSON that is cut off', '{\n  "apiVersion": "v1",\n  "kind": "Pod",\n', 1, 'not valid'],
    ['JSON that is cut off, with sorted keys', '{\n  "kind": "Pod",\n  "apiVersion": "v1",\n', 1, 'not valid'],
    ['Kind', POD.replace('kind', 'Kind'), 2, '"Kind". Write "kind"'],
    ['Kind on a custom resource', 'apiVersion: a.io/v1\nKind: Kafka\nmetadata: {name: a}\n', 2, '"Kind"'],
    ['apiversion', POD.replace('apiVersion', 'apiversion'), 1, 'Write "apiVersion"'],
    ['a no-break space before kind', POD.replace('kind', `${NBSP}kind`), 2, NAMED],
    ['a no-break space after a colon', POD.replace('kind: ', `kind:${NBSP}`), 2, NAMED],
  ])('fails with %s, as it does when named', async (_, text, line, words) => {
    const files = { 'good.yaml': POD, 'odd.yaml': text };
    const { failures, summary } = await run(files);
    expect(failures).toEqual([{ source: 'odd.yaml', location: { file: 'odd.yaml', line }, message: saying(words) }]);
    expect(summary.exitCode).toBe(2);
    expect((await run(files, { paths: ['odd.yaml'] })).failures).toEqual(failures);
  });

  test.each([
    ['kind: Pod\n', 'no kind'],
    ['apiVersion: v1\n', 'no apiVersion'],
  ])('is refused without %j', async (line, words) => {
    const { findings } = await run({ 'good.yaml': POD, 'odd.yaml': POD.replace(line, '') });
    expect(findings[0]).toMatchObject({ source: 'odd.yaml', level: 'error', message: saying(words) });
  });

  test.each([
    ['Go', `{{- if .Values.on }}\n${POD}{{- end }}\n`],
    ['Go in a value', POD.replace('web', '{{ .Name }}-web')],
    ['Jinja', `${POD}{% if arm %}\n  a: b\n{% endif %}\n`],
    ['ERB', `${POD}<% if arm %>\n`],
    ['envsubst', `${POD}\${MORE}\n`],
    ['sed', POD.replace(APP_IMAGE, '@IMAGE@')],
  ])('is skipped with a note if it is a template for %s', async (_, text) => {
    const report = await run({ 'good.yaml': POD, 'odd.yaml': text });
    expect(report).toMatchObject({ failures: [], notes: [{ source: 'odd.yaml', message: saying('placeholder') }] });
  });

  test.each([
    ["a tool's config", 'apiVersion: skaffold/v4\nkind: Config\n\ta: 1\n'],
    ['a file of values', 'kind: Deployment\ncontainers:\n\t- a\n'],
  ])('is not %s that does not parse', async (_, text) => {
    expect(await run({ 'good.yaml': POD, 'odd.yaml': text })).toMatchObject({ failures: [], notes: [] });
  });
});

test('a kustomization that a search finds fails if it does not parse', async () => {
  const report = await run({ 'good.yaml': POD, 'app/kustomization.yaml': 'resources:\n\t- a.yaml\n' });
  expect(report.failures).toMatchObject([{ source: 'app', location: { file: 'app/kustomization.yaml', line: 2 } }]);
});

describe('a missing ---', () => {
  const lost = { rule: 'invalid-field', level: 'error', message: expect.stringMatching(/^Pod web is never.*---/) };

  test.each(['Service', 'ServiceAccount', 'ConfigMap'])('between a Pod and a %s is an error', async (kind) => {
    const { findings } = await run({ 'a.yaml': POD + object(kind) });
    expect(findings).toMatchObject([{ ...lost, location: { file: 'a.yaml', line: 9 } }]);
  });

  test('that a template glues to the line above is an error', async () => {
    const { findings } = await run(chart(`${POD}{{- /* next */ -}}\n---\n${object('ConfigMap')}`));
    expect(findings[0]).toMatchObject({ ...lost, location: { file: 'web/templates/a.yaml', line: 11 } });
  });

  test('in a loop is an error', async () => {
    const { findings } = await run(chart(`{{- range list 1 2 }}\n${POD}{{- end }}\n`));
    expect(findings).toMatchObject([{ ...lost, location: { file: 'web/templates/a.yaml', line: 2 } }]);
  });

  test.each([
    ['a kind that is said twice', `kind: Pod\n${POD}`],
    ['objects in a text', `${object('ConfigMap')}data:\n  a: "\n${object('Pod').replace(/[{}]/g, '')}"\n`],
  ])('is not %s', async (_, text) => expect((await run({ 'a.yaml': text })).findings).toEqual([]));
});

describe('an unseen character is named', () => {
  const hidden = `${POD}  ${NBSP}nodeSelector: {kubernetes.io/arch: amd64}\n`;
  const error = (file, line, words = NAMED) => ({
    findings: [{ rule: 'invalid-field', level: 'error', location: { file, line }, message: saying(words) }],
  });
  const ignored = (file, line) => ({
    findings: [{ rule: 'ignored-value', location: { file, line }, message: saying(NAMED) }],
  });
  const values = `a: 1\n${NBSP}nodeSelector: {}\n`;

  test.each([
    ["a manifest's key", { 'a.yaml': hidden }, error('a.yaml', 9)],
    ['a key, by its kind', { 'a.yaml': hidden.replace(NBSP, '\u200b') }, error('a.yaml', 9, 'zero-width space')],
    ["a manifest's value", { 'a.yaml': POD.replace(APP_IMAGE, APP_IMAGE + NBSP) }, error('a.yaml', 8)],
    ["a template's key", chart(hidden), error('web/templates/a.yaml', 9)],
    [
      "a kustomization's resource",
      { 'kustomization.yaml': { resources: ['a.yaml'] }, 'a.yaml': hidden },
      error('a.yaml', 9),
    ],
    [
      "a template's indentation",
      chart(POD.replace('      image', `${NBSP}     image`).concat('      tty: true\n')),
      { failures: [{ location: { file: 'web/templates/a.yaml', line: 8 }, message: saying(NAMED) }] },
    ],
    ["a chart's values", chart(POD, { 'web/values.yaml': values }), ignored('web/values.yaml', 2)],
    ['ci values', chart(POD, { 'web/ci/a-values.yaml': values }), ignored('web/ci/a-values.yaml', 2)],
    [
      'values that it breaks',
      chart(POD, { 'web/values.yaml': `a: 1\nb:${NBSP}2\nc: 3\n` }),
      { failures: [{ location: { file: 'web/values.yaml', line: 2 }, message: saying(NAMED) }] },
    ],
    [
      'Chart.yaml',
      chart(POD, { 'web/Chart.yaml': `${toYaml(chartYaml())}${NBSP}kubeVersion: x\n` }),
      ignored('web/Chart.yaml', 4),
    ],
  ])('in %s', async (_, files, expected) => expect(await run(files)).toMatchObject(expected));

  test.each([
    ['.arch-lint.yaml', `version: 1\n${NBSP}failOn: never\n`, 2],
    ['.arch-lint.yaml', `images:\n  - pattern: example.com/a${NBSP}\n    platforms: [linux/amd64]\n`, 2],
    ['cluster.yaml', `pools:\n  - name: a\n    arch: arm64\n    labels:\n      ${NBSP}disk: ssd\n`, 5],
    ['cluster.yaml', `pools:\n  - name: a\n    arch:${NBSP}arm64\n`, 3],
    ['arch-lint.lock.yaml', toYaml(lock()).replace('  example', `  ${NBSP}example`), 3],
  ])('in %s: %j', async (file, text, line) => {
    const checking = run({ 'a.yaml': POD, [file]: text }, file === 'cluster.yaml' ? { profiles: [file] } : {});
    await expect(checking).rejects.toMatchObject({ location: { file, line }, message: saying(NAMED) });
  });

  test('but not in prose or a comment', async () => {
    const text = `# a${NBSP}b\n${POD.replace('web\n', `web\n  annotations: {note: "10${NBSP}GB${NBSP}"}\n`)}`;
    const config = { ignore: [{ rule: 'arch-mismatch', reason: `agreed${NBSP}` }] };
    expect(await run({ 'a.yaml': text, '.arch-lint.yaml': config })).toMatchObject({ findings: [], failures: [] });
  });
});
