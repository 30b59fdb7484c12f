import { chartFiles, pod } from '../../support/charts.js';
import { APP_IMAGE, project, toYaml } from '../../support/project.js';

const when = (condition, ...texts) => `{{- if ${condition} }}\n${texts.join('---\n')}{{- end }}\n`;
const agent = pod('agent', ['  hostPID: true']);
const web = pod('web');
const on = { agent: { enabled: true } };
const settings = toYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } });
const proxyRole = toYaml({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'agent' },
  rules: [{ apiGroups: [''], resources: ['nodes/proxy'], verbs: ['get'] }],
});
const service = toYaml({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'agent' },
  spec: { ports: [{ port: 8080 }] },
});
const calling = (address) =>
  pod('web', [`  initContainers: [{name: wait, image: "${APP_IMAGE}", args: ["${address}"]}]`]);
const switched = when('.Values.agent.enabled', agent, settings);

const CHARTS = {
  plain: [
    { values: on, templates: { web, agent: switched } },
    /^Set agent.enabled to false. That turns off Pod agent, with 1 other object$/,
  ],
  inverse: [
    { values: { disableAgent: false }, templates: { web, agent: when('not .Values.disableAgent', agent) } },
    /^Set disableAgent to true/,
  ],
  dependency: [
    {
      metadata: { dependencies: [{ name: 'agent', version: '1.0.0', condition: 'agent.enabled' }] },
      templates: { web },
      files: chartFiles('charts/agent', { name: 'agent', templates: { agent } }),
    },
    /^Set agent.enabled to false/,
  ],
  alone: [
    { values: on, templates: { agent: switched, test: pod('t', [], { hook: 'test' }) } },
    /No fix.*leave no workload/,
  ],
  everything: [
    { values: on, templates: { all: when('.Values.agent.enabled', agent, web) } },
    /No fix.*leave no workload/,
  ],
  fixed: [{ templates: { web, agent } }, /No fix.*no switch/],
  needed: [
    {
      values: on,
      templates: { agent: switched, web: pod('web', ['  volumes: [{name: a, configMap: {name: settings}}]']) },
    },
    /No fix.*ConfigMap settings, which Pod web needs/,
  ],
  called: [
    {
      values: on,
      templates: { agent: when('.Values.agent.enabled', agent, service), web: calling('http://agent:8080') },
    },
    /No fix.*Service agent, which Pod web needs/,
  ],
  'not-called': [
    {
      values: on,
      templates: { agent: when('.Values.agent.enabled', agent, service), web: calling('https://agent.example.com') },
    },
    /^Set agent.enabled to false/,
  ],
  'no-pod': [
    { values: { rbac: true }, templates: { role: when('.Values.rbac', proxyRole) } },
    /No fix.*no workload that would run here, with or without it/,
  ],
  grant: [
    { values: { rbac: true }, templates: { web, role: when('.Values.rbac', proxyRole) } },
    /No fix.*takes ClusterRole agent from/,
  ],
};

test('a refused part is turned off only where the rest can do without it, and never as a safe fix', async () => {
  const folder = project(
    Object.assign({}, ...Object.entries(CHARTS).map(([name, [chart]]) => chartFiles(name, chart))),
  );
  const { findings } = await folder.check(...Object.keys(CHARTS), '-p', 'aks-automatic');
  const said = (name) => {
    const { fix, message } = findings.find(({ source, level }) => source === name && level === 'error');
    return [name, fix?.description ?? message];
  };
  expect(Object.keys(CHARTS).map(said)).toEqual(
    Object.entries(CHARTS).map(([name, [, words]]) => [name, expect.stringMatching(words)]),
  );
  expect(findings.filter(({ fix }) => fix?.safe)).toEqual([]);
});

test('fix writes the switch only with --unsafe', async () => {
  const folder = project(chartFiles('chart', CHARTS.plain[0]));
  const fix = (...args) => folder.run(['fix', 'chart', '-p', 'aks-automatic', '--offline', ...args]);
  expect((await fix()).status).toBe(1);
  expect((await fix('--unsafe', '--into', 'automatic.yaml')).status).toBe(0);
  expect(folder.read('automatic.yaml')).toBe('agent:\n  enabled: false\n');
  expect(folder.read('chart/values.yaml')).toContain('enabled: true');
});
