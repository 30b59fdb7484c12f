import { chartFiles, placedChart, pod, takes, TAINTED_CLUSTER } from '../../support/charts.js';
import { matrix } from '../../support/library.js';
import { project, workload } from '../../support/project.js';

const cellsOf = async ({ dir }, options) => (await matrix({ cwd: dir, offline: true, ...options })).cells;
const agent = `{{- if .Values.agent.enabled }}\n${pod('{{ .Release.Name }}-agent', ['  hostPID: true'])}{{- end }}\n`;
const withAgent = chartFiles('chart', { values: { agent: { enabled: true } }, templates: { web: pod('web'), agent } });

test('a refused part is named in a sentence, with the switch that leaves it out', async () => {
  expect(await cellsOf(project(withAgent), { profiles: ['aks-automatic'] })).toMatchObject([
    {
      status: 'no',
      reasons: ['The platform refuses Pod agent: baseline Pod Security forbids hostPID.'],
      without: { workloads: ['Pod agent'], values: { agent: { enabled: false } } },
    },
  ]);
});

test('the namespace is named only where the status rests on it', async () => {
  const folder = project({ ...withAgent, ...placedChart('sound') });
  const cells = await cellsOf(folder, { profiles: ['aks-automatic-classic'], namespace: 'kube-system' });
  expect(cells.map(({ status, namespace }) => [status, namespace])).toEqual([
    ['works', 'kube-system'],
    ['works', undefined],
  ]);
});

test('the table names the CRDs that the chart needs and does not bring', async () => {
  const monitor = { apiVersion: 'monitoring.coreos.com/v1', kind: 'PodMonitor', metadata: { name: 'app' }, spec: {} };
  const folder = project({ 'app.yaml': [workload(), monitor] });
  const { stdout } = await folder.run(['matrix', 'app.yaml', '--offline', '-p', 'amd64']);
  expect(stdout).toMatch(/works.*It needs the CRDs of monitoring\.coreos\.com\./);
});

test('a DaemonSet that reaches only the system pool does not support the platform', async () => {
  const placed = { nodeSelector: { 'kubernetes.io/arch': 'amd64' }, tolerations: [{ operator: 'Exists' }] };
  const folder = project({ 'app.yaml': workload({ kind: 'DaemonSet', pod: placed }) });
  const cells = await cellsOf(folder, { paths: ['app.yaml'], profiles: ['aks-arm64', 'aks-system-only'] });
  expect(cells.map(({ status }) => status)).toEqual(['no', 'works']);
});

test('an unknown cell keeps its values, and a new tag leaves the table as it is', async () => {
  const tagged = (tag) =>
    chartFiles('chart', { templates: { web: pod('web', takes('tolerations'), { image: `example.com/new:${tag}` }) } });
  const folder = project({ 'blue.yaml': TAINTED_CLUSTER, ...tagged('1.0') });
  const run = (flag) => folder.run(['matrix', '--offline', '-p', 'blue.yaml', flag, 'README.md']);
  await run('--write');
  expect(folder.read('README.md')).toMatch(/unknown[^]*key: team/);
  folder.write(tagged(`1.1@sha256:${'a'.repeat(64)}`));
  expect((await run('--check')).status).toBe(0);
});
