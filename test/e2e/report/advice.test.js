import { execFileSync } from 'node:child_process';
import { chartFiles, pod, TAINTED_CLUSTER } from '../../support/charts.js';
import { project, workload } from '../../support/project.js';

const inNamespace = (name, namespace) => pod(name, [], { metadata: `namespace: ${namespace}` });

test('--namespace is advised only where it moves the object', async () => {
  const templates = {
    a: inNamespace('follows', '{{ .Release.Namespace }}'),
    b: inNamespace('fixed', 'kube-system'),
    c: pod('bare'),
  };
  const folder = project({
    ...chartFiles('chart', { templates }),
    'app.yaml': [
      workload({ name: 'written', metadata: { namespace: 'kube-system' } }),
      workload({ name: 'unwritten' }),
    ],
  });
  const { findings } = await folder.check('chart', 'app.yaml', '-p', 'aks-automatic', '-n', 'kube-system');
  const refused = findings.filter(({ rule }) => rule === 'protected-namespace');
  expect(
    Object.fromEntries(refused.map(({ object, message }) => [object.name, message.includes('--namespace')])),
  ).toEqual({
    follows: true,
    bare: true,
    unwritten: true,
    fixed: false,
    written: false,
  });
});

test("a template's fixed namespace gives way to the release's, and a wildcard is blamed on its own line", async () => {
  const webhook = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: all}
webhooks:
  - name: all.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://example.com"}
    rules:
      - apiGroups: ["*"]
        apiVersions: [v1]
        operations: [CREATE]
        resources:
          - '*'
          {{- range .Values.extra }}
          - {{ . }}
          {{- end }}
`;
  const settings = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: kube-system\n';
  const folder = project(chartFiles('chart', { values: { extra: ['pods/exec'] }, templates: { webhook, settings } }));
  const { findings } = await folder.check('chart', '-p', 'aks-automatic');
  expect(findings.find(({ rule }) => rule === 'platform-restriction').location).toEqual({
    file: 'chart/templates/webhook.yaml',
    line: 14,
  });
  expect(findings.find(({ rule }) => rule === 'protected-namespace').fix.edits[0].text).toBe(
    '  namespace: {{ $.Release.Namespace }}',
  );
});

test('whoever installs a packaged chart is told to patch it, and its author to edit it', async () => {
  const folder = project({ 'blue.yaml': TAINTED_CLUSTER, ...chartFiles('demo', { templates: { web: pod('web') } }) });
  execFileSync('helm', ['package', 'demo'], { cwd: folder.dir });
  const { findings } = await folder.check('demo', 'demo-1.0.0.tgz', '-p', 'blue.yaml');
  const said = findings
    .filter(({ rule }) => rule === 'no-placement-knob')
    .map(({ source, message }) => [source, /post-renderer/.test(message), message.includes('toYaml')]);
  expect(said).toEqual([
    ['demo', false, true],
    ['demo-1.0.0.tgz', true, false],
  ]);
});
