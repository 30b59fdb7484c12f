import { chartFiles, pod as template } from '../../support/charts.js';
import { check } from '../../support/library.js';
import { project } from '../../support/project.js';

export const ARM = { pools: [{ name: 'arm', arch: 'arm64', nodes: 3 }] };
export const X86 = { pools: [{ name: 'x86', arch: 'amd64', nodes: 3 }] };
export const MIXED = { pools: [...ARM.pools, ...X86.pools] };
export const TAINTED = { pools: [{ name: 'infra', arch: 'amd64', nodes: 3, taints: ['dedicated=infra:NoSchedule'] }] };
export const TOLERATION = { key: 'dedicated', operator: 'Equal', value: 'infra', effect: 'NoSchedule' };

/** Template lines that take a field of a pod's spec from `value`. */
export const knob = (field, value = `.Values.${field}`) =>
  `{{- with ${value} }}\n  ${field}: {{- toYaml . | nindent 4 }}\n{{- end }}\n`;

export const knobsUnder = (values) =>
  ['nodeSelector', 'tolerations'].map((field) => knob(field, `${values}.${field}`)).join('');

/** The template of a Pod, whose spec ends with `lines`. */
export const pod = (name, lines = knobsUnder('.Values'), more) => `---\n${template(`"${name}"`, lines, more)}`;

/** A project with a chart in chart/ and a profile in cluster.yaml. */
export function chartProject(cluster, templates, values, files = {}) {
  const chart = chartFiles('chart', { values, templates: { all: templates } });
  return project({ 'cluster.yaml': cluster, ...chart, ...files });
}

/** The findings of a check by the library, which does not explore. */
export async function findingsIn(folder, options = {}) {
  const defaults = { cwd: folder.dir, paths: ['chart'], profiles: ['cluster.yaml'], offline: true, cache: false };
  const { findings, failures } = await check({ ...defaults, explore: false, ...options });
  expect(failures).toEqual([]);
  return findings;
}

/** Each file that a fix edits, as it would be if its edits were accepted as suggestions. */
export function filesAfter(folder, { edits }) {
  const files = {};
  for (const { file, line, endLine, text } of edits.toReversed()) {
    const lines = (files[file] ?? folder.read(file)).split('\n');
    files[file] = lines.toSpliced(line - 1, endLine - line + 1, ...(text ? [text] : [])).join('\n');
  }
  return files;
}
