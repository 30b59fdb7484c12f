import { chartYaml } from './project.js';

export const ARM_CLUSTER = { name: 'pi', pools: [{ name: 'pi', arch: 'arm64', nodes: 3 }] };
export const PINNED = { nodeSelector: { 'kubernetes.io/arch': 'amd64' } };

/** A Pod template whose selector and image come from values. `name` may be a template. */
export const podTemplate = (name = 'web') => `apiVersion: v1
kind: Pod
metadata:
  name: ${name}
spec:
  containers:
    - name: main
      image: {{ .Values.image | default "example.com/app:1" }}
  {{- with .Values.nodeSelector }}
  nodeSelector: {{- toYaml . | nindent 4 }}
  {{- end }}
`;

/** The files of a chart of one Pod in `folder`. */
export function podChart(folder, values = { nodeSelector: {} }, name = 'web') {
  return {
    [`${folder}/Chart.yaml`]: chartYaml(),
    [`${folder}/values.yaml`]: values,
    [`${folder}/templates/pod.yaml`]: podTemplate(name),
  };
}

/** "rule level name" for each error and warning, which is what most tests compare. */
export function headlines({ findings }) {
  return findings
    .filter(({ level }) => level !== 'notice')
    .map(({ rule, level, object }) => `${rule} ${level} ${object?.name}`);
}

export const TAINTED_CLUSTER = {
  name: 'tainted',
  pools: [{ name: 'work', arch: 'amd64', nodes: 3, taints: ['team=blue:NoSchedule'] }],
};

/** A Pod template that takes its selector and tolerations from values, and its tag from the chart's appVersion. */
export const placedTemplate = (name = 'web') => `apiVersion: v1
kind: Pod
metadata:
  name: ${name}
spec:
  containers:
    - name: main
      image: "{{ .Values.repository | default "example.com/app" }}:{{ .Chart.AppVersion | default "1" }}"
  {{- with .Values.nodeSelector }}
  nodeSelector: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with .Values.tolerations }}
  tolerations: {{- toYaml . | nindent 4 }}
  {{- end }}
`;

/** The files of a chart of one such Pod, named after `folder`. */
export function placedChart(folder, values = {}, metadata = {}) {
  return {
    [`${folder}/Chart.yaml`]: chartYaml(folder.split('/').at(-1), metadata),
    [`${folder}/values.yaml`]: { nodeSelector: {}, tolerations: [], ...values },
    [`${folder}/templates/pod.yaml`]: placedTemplate(),
  };
}
