import { execFileSync } from 'node:child_process';
import { parseAllDocuments } from 'yaml';
import { chartFiles, TAINTED_CLUSTER } from '../../support/charts.js';
import { project } from '../../support/project.js';
import { toolPath } from '../../support/tools.js';

/** It shows every value that it was given, and where it was installed. */
const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        note: {{ toJson .Values.note | quote }}
    spec:
      containers:
        - name: main
          image: {{ .Values.image }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
`;

export const chartIn = (folder, files = {}, metadata = {}) =>
  chartFiles(folder, {
    name: 'web',
    metadata,
    values: { image: 'example.com/app:1', tolerations: [], nodeSelector: {}, note: { a: 'chart' } },
    templates: { web: DEPLOYMENT },
    files,
  });

const object =
  (apiVersion, kind, home) =>
  (name, spec, namespace = home) => ({ apiVersion, kind, metadata: { name, namespace }, spec });

export const OWN_SOURCE = { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' };
export const fluxSource = (kind, name, spec) => object('source.toolkit.fluxcd.io/v1', kind, 'apps')(name, spec);
export const fluxKustomization = (name, spec) =>
  object(
    'kustomize.toolkit.fluxcd.io/v1',
    'Kustomization',
    'flux-system',
  )(name, { interval: '1h', prune: true, sourceRef: OWN_SOURCE, ...spec });
export const helmRelease = (name, spec) =>
  object(
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    'apps',
  )(name, { chart: { spec: { chart: 'charts/web', sourceRef: OWN_SOURCE } }, ...spec });

export const REPO = 'https://git.example.com/team/ops';
export const applicationSpec = (source) => ({
  destination: { namespace: 'apps', server: 'https://kubernetes.default.svc' },
  ...(Array.isArray(source) ? { sources: source } : { source: { repoURL: REPO, ...source } }),
});
export const application = (name, source) =>
  object('argoproj.io/v1alpha1', 'Application', 'argocd')(name, applicationSpec(source));
export const applicationSet = object('argoproj.io/v1alpha1', 'ApplicationSet', 'argocd');
export const configMap = (name, data, namespace = 'apps') => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
  data,
});

/** With a mark after each character, since a report masks the values that a release is given. */
const ECHO = `# METADATA
# title: Shows each workload
# description: As the rules see it.
# custom:
#   level: notice
package archlint.rules.test.echo

findings contains {"message": concat("~", split(json.marshal(input.object), ""))} if input.workload
`;

/** A git repository with the profile `tainted.yml`, and the chart `charts/web`. */
export function repository(files) {
  const folder = project({
    'tainted.yml': TAINTED_CLUSTER,
    '.echo/echo.rego': ECHO,
    ...chartIn('charts/web'),
    ...files,
  });
  folder.git('init');
  return folder;
}

const essence = ({ kind, metadata: { name, namespace }, spec }) => ({ name, namespace, kind, spec });
const sorted = (objects) => objects.map(essence).sort((a, b) => a.name.localeCompare(b.name));

/** The workloads that a search of the repository checks. */
export async function checked(folder, ...args) {
  const { findings, failures } = await folder.check('-p', 'amd64', '--policy', '.echo', '--no-fixes', ...args);
  expect(failures).toEqual([]);
  return sorted(
    findings
      .filter(({ rule }) => rule === 'echo')
      .map(({ message }) => JSON.parse(message.slice(0, message.lastIndexOf('}') + 1).replaceAll('~', ''))),
  );
}

export const run = (folder, tool, ...args) =>
  execFileSync(toolPath(tool), args, { cwd: folder.dir, encoding: 'utf8', stdio: 'pipe' });

/** The workloads that a real tool prints. */
export function printedBy(folder, tool, ...args) {
  const objects = parseAllDocuments(run(folder, tool, ...args)).map((document) => document.toJS());
  const workloads = sorted(objects.filter((own) => own?.spec?.template?.spec?.containers));
  expect(workloads).not.toEqual([]);
  return workloads;
}

export const noteOf = ({ spec }) => JSON.parse(spec.template.metadata.annotations.note);
export const namesOf = (workloads) => workloads.map(({ name }) => name);
export const findingsOf = (report, wanted) => report.findings.filter(({ rule }) => rule === wanted);
