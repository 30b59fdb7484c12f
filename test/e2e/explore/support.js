import { execFileSync } from 'node:child_process';
import { chartYaml, project } from '../../support/project.js';

export const CONTAINERS = '  containers: [{name: c, image: "example.com/app:1"}]';
export const PIN = '  nodeSelector: {kubernetes.io/arch: amd64}';

/** A workload's template. `lines` go into the pod's spec, indented as for a bare Pod. */
export function pod(name, lines = [], { kind = 'Pod', hook, replicas } = {}) {
  const annotations = hook ? `, annotations: {helm.sh/hook: ${hook}}` : '';
  const spec = [CONTAINERS, ...lines];
  const head = (apiVersion) => [
    `apiVersion: ${apiVersion}`,
    `kind: ${kind}`,
    `metadata: {name: ${name}${annotations}}`,
    'spec:',
  ];
  if (kind === 'Pod') return [...head('v1'), ...spec, ''].join('\n');
  const deeper = (line) => `    ${line}`.replace(/nindent (\d+)/, (_, count) => `nindent ${Number(count) + 4}`);
  const controller = [...(replicas ? [`  replicas: ${replicas}`] : []), '  template:', '    spec:'];
  return [...head(kind === 'Job' ? 'batch/v1' : 'apps/v1'), ...controller, ...spec.map(deeper), ''].join('\n');
}

/** The usual block that prints a value into a field. */
export const takes = (field, value = field) => [
  `  {{- with .Values.${value} }}`,
  `  ${field}: {{- toYaml . | nindent 4 }}`,
  '  {{- end }}',
];

export const when = (condition, text) => `{{- if ${condition} }}\n${text}{{- end }}\n`;

/** A project with a chart in chart/. `templates` are by name, without .yaml. */
export function chart(values, templates, more = {}) {
  const files = Object.entries(templates).map(([name, text]) => [
    `chart/templates/${name.includes('.') ? name : `${name}.yaml`}`,
    text,
  ]);
  return project({
    'chart/Chart.yaml': chartYaml(),
    'chart/values.yaml': values,
    ...Object.fromEntries(files),
    ...more,
  });
}

const ARM = { pools: [{ name: 'arm', arch: 'arm64' }], rules: { 'no-placement-knob': 'off' } };
export const check = (folder, ...args) => folder.write({ 'arm.yaml': ARM }).check('chart', '-p', 'arm.yaml', ...args);

/** What plain Helm prints with the values of a finding or of a coverage entry. */
export function replay(folder, { values = {}, upgrade }) {
  folder.write({ 'replay.json': JSON.stringify(values) });
  const args = ['template', 'chart', '-f', 'replay.json', ...(upgrade ? ['--is-upgrade'] : [])];
  return execFileSync('helm', args, { cwd: folder.dir, encoding: 'utf8', stdio: 'pipe' });
}
