// A fix that adds quotes keeps the text that was written, which is not always the value that YAML reads.
import { APP_IMAGE, chartYaml, project } from '../../support/project.js';

const FLAGS = ['-p', 'amd64', '--offline'];
const configMap = (body) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n${body}`;
const SETTINGS = 'data:\n  go: 1.20\n  umask: 0022\n  country: NO\n  account: 12345678901234567890\n';

test('in a manifest', async () => {
  const folder = project({ 'a.yaml': configMap(SETTINGS) });
  await folder.run(['fix', 'a.yaml', ...FLAGS]);
  expect(folder.read('a.yaml')).toBe(configMap(SETTINGS.replace(/: (.+)/g, ': "$1"')));
});

test('in values and in a template, and no `quote` is added that would print another text', async () => {
  const template = configMap(`  labels: {{- toYaml .Values.labels | nindent 4 }}
data:
  most: {{ .Values.most }}
  version: {{ .Values.version }}
  ratio: 1.50
`);
  const values = 'most: 10000000\nversion: 1.10\nlabels:\n  go: 1.20\n';
  const folder = project({ 'c/Chart.yaml': chartYaml(), 'c/values.yaml': values, 'c/templates/a.yaml': template });
  await folder.run(['fix', 'c', ...FLAGS]);
  expect(folder.read('c/templates/a.yaml')).toBe(template.replace('1.50', '"$&"'));
  expect(folder.read('c/values.yaml')).toBe(values.replace('1.20', '"$&"'));
}, 60_000);

test('a password is not shown in the fix that quotes it', async () => {
  const env = '      env:\n        - name: DB_PASSWORD\n          value: 0071234\n';
  const pod = `apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n      image: ${APP_IMAGE}\n${env}`;
  const { stdout } = await project({ 'a.yaml': pod }).run(['a.yaml', '--format=json', ...FLAGS]);
  expect(stdout).toContain('invalid-field');
  expect(stdout).not.toMatch(/71234|29340/);
});
