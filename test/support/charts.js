// The builders of templates and charts. For an object that needs no template, see `workload` in project.js.
import { mapKeys } from 'es-toolkit';
import { APP_IMAGE, chartYaml } from './project.js';

export const ARM_CLUSTER = { name: 'pi', pools: [{ name: 'pi', arch: 'arm64', nodes: 3 }] };
export const TAINTED_CLUSTER = {
  name: 'tainted',
  pools: [{ name: 'work', arch: 'amd64', nodes: 3, taints: ['team=blue:NoSchedule'] }],
};
export const PINNED = { nodeSelector: { 'kubernetes.io/arch': 'amd64' } };

export const containerLine = (image = APP_IMAGE) => `  containers: [{name: main, image: "${image}"}]`;

/**
 * A workload's template, in which any part may hold actions. `lines`, a text or a list, go into the pod's spec,
 * indented as for a bare Pod. They follow one container, unless they bring their own.
 */
export function pod(name, lines = [], { kind = 'Pod', hook, replicas, image, metadata } = {}) {
  const own = Array.isArray(lines) ? lines : lines.replace(/\n$/, '').split('\n');
  const spec = own.some((line) => /^ {2}containers:/.test(line)) ? own : [containerLine(image), ...own];
  const about = [`name: ${name}`, hook && `annotations: {helm.sh/hook: ${hook}}`, metadata].filter(Boolean).join(', ');
  const head = (apiVersion) => [`apiVersion: ${apiVersion}`, `kind: ${kind}`, `metadata: {${about}}`, 'spec:'];
  if (kind === 'Pod') return [...head('v1'), ...spec, ''].join('\n');
  const deeper = (line) => `    ${line}`.replace(/nindent (\d+)/, (_, count) => `nindent ${Number(count) + 4}`);
  const template =
    kind === 'Job'
      ? ['  template:', '    spec:', ...(own.join().includes('restartPolicy') ? [] : ['      restartPolicy: Never'])]
      : ['  selector: {matchLabels: {own: pod}}', '  template:', '    metadata: {labels: {own: pod}}', '    spec:'];
  const controller = [...(replicas ? [`  replicas: ${replicas}`] : []), ...template];
  return [...head(kind === 'Job' ? 'batch/v1' : 'apps/v1'), ...controller, ...spec.map(deeper), ''].join('\n');
}

/** The usual lines that print a value into a field of the pod's spec. */
export const takes = (field, value = field) => [
  `  {{- with .Values.${value} }}`,
  `  ${field}: {{- toYaml . | nindent 4 }}`,
  '  {{- end }}',
];

/** The files of a chart in `folder`. `templates` are by name, where .yaml may be left out; `files` are by path. */
export function chartFiles(folder, { name = 'demo', metadata, values, templates = {}, files }) {
  const all = {
    'Chart.yaml': chartYaml(name, metadata),
    ...(values !== undefined && { 'values.yaml': values }),
    ...mapKeys(templates, (_, file) => `templates/${file.includes('.') ? file : `${file}.yaml`}`),
    ...files,
  };
  return mapKeys(all, (_, file) => `${folder}/${file}`);
}

/** A Pod whose selector and image come from values. */
export const podTemplate = (name = 'web') =>
  pod(name, takes('nodeSelector'), { image: `{{ .Values.image | default "${APP_IMAGE}" }}` });

export const podChart = (folder, values = { nodeSelector: {} }, name = 'web') =>
  chartFiles(folder, { values, templates: { pod: podTemplate(name) } });

/** A Pod that takes its selector and tolerations from values, and its tag from the chart's appVersion. */
export const placedTemplate = (name = 'web') =>
  pod(name, [...takes('nodeSelector'), ...takes('tolerations')], {
    image: '{{ .Values.repository | default "example.com/app" }}:{{ .Chart.AppVersion | default "1" }}',
  });

export const placedChart = (folder, values = {}, metadata = {}) =>
  chartFiles(folder, {
    name: folder.split('/').at(-1),
    metadata,
    values: { nodeSelector: {}, tolerations: [], ...values },
    templates: { pod: placedTemplate() },
  });

/** "rule level name" for each error and warning, which is what most tests compare. */
export function headlines({ findings }) {
  return findings
    .filter(({ level }) => level !== 'notice')
    .map(({ rule, level, object }) => `${rule} ${level} ${object?.name}`);
}
