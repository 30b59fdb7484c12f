// Whole charts in two versions. `rule` is the error where Helm fails, or deletes the object that `gone` names.
const job = (name) => `apiVersion: batch/v1
kind: Job
metadata: {name: "${name}"}
spec:
  template:
    metadata: {labels: {chart: "demo-{{ .Chart.Version }}"}}
    spec: {restartPolicy: Never, containers: [{name: c, image: "example.com/app:1"}]}
`;

const claim = (name, annotations = '') => `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: ${name}, annotations: {${annotations}}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`;

const keptByLookup = `{{- $old := lookup "v1" "Secret" .Release.Namespace "key" }}
apiVersion: v1
kind: Secret
metadata: {name: key}
immutable: true
data:
  {{- if $old }}
  key: {{ $old.data.key }}
  {{- else }}
  key: {{ .Chart.Version | b64enc }}
  {{- end }}
`;

const gone = 'persistentvolumeclaims/data';

export const CHARTS = {
  "a Job's pod holds the version": { before: { 'templates/job.yaml': job('seed') }, rule: 'immutable-field' },
  'all that differs is made anew, or kept by lookup': {
    before: {
      'templates/revision.yaml': job('seed-{{ .Release.Revision }}'),
      'templates/once.yaml': `{{- if .Release.IsInstall }}\n${job('once')}{{- end }}`,
      'templates/key.yaml': keptByLookup,
    },
  },
  'a claim is renamed': {
    before: { 'templates/claim.yaml': claim('data') },
    after: { 'templates/claim.yaml': claim('demo-data') },
    gone,
    rule: 'upgrade-loses-data',
  },
  'a claim that is kept is renamed': {
    before: { 'templates/claim.yaml': claim('data', 'helm.sh/resource-policy: keep') },
    after: { 'templates/claim.yaml': claim('demo-data') },
    gone,
  },
};
