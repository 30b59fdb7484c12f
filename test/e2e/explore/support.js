import { execFileSync } from 'node:child_process';
import { chartFiles, containerLine } from '../../support/charts.js';
import { project } from '../../support/project.js';

export { pod, takes } from '../../support/charts.js';

export const CONTAINERS = containerLine();
export const PIN = '  nodeSelector: {kubernetes.io/arch: amd64}';

export const when = (condition, text) => `{{- if ${condition} }}\n${text}{{- end }}\n`;

/** A project with a chart in chart/. `templates` are by name, without .yaml. */
export const chart = (values, templates, more = {}) =>
  project({ ...chartFiles('chart', { values, templates }), ...more });

const ARM = { pools: [{ name: 'arm', arch: 'arm64' }], rules: { 'no-placement-knob': 'off' } };
export const check = (folder, ...args) => folder.write({ 'arm.yaml': ARM }).check('chart', '-p', 'arm.yaml', ...args);

/** The same for a test that is about no fix, since finding one costs renders. */
export const explore = (folder, ...args) => check(folder, '--explore', '--no-fixes', ...args);

/** What plain Helm prints with the values of a finding or of a coverage entry. */
export function replay(folder, { values = {}, upgrade }) {
  folder.write({ 'replay.json': JSON.stringify(values) });
  const args = ['template', 'chart', '-f', 'replay.json', ...(upgrade ? ['--is-upgrade'] : [])];
  return execFileSync('helm', args, { cwd: folder.dir, encoding: 'utf8', stdio: 'pipe' });
}
