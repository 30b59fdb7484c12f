import { checkObjects, workload } from '../../support/project.js';

const PLATFORM_RULE = /^(forbidden-toleration|protected-namespace|pod-security|platform-)/;
const RESTRICTED = 'error platform-restriction';
const ADVISED = 'notice platform-advisory';
const RBAC = 'rbac.authorization.k8s.io/v1';

const object = (apiVersion, kind, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'it', ...metadata },
  ...fields,
});
const pod = (spec, more) => workload({ pod: spec, ...more });
const container = (fields, more) => pod({ containers: [fields] }, more);
const tolerating = (toleration, more) => pod({ tolerations: [{ operator: 'Exists', ...toleration }] }, more);
const within = (namespace) => ({ metadata: { namespace } });
const role = (apiGroups, resources) =>
  object(RBAC, 'ClusterRole', { rules: [{ apiGroups, resources, verbs: ['get'] }] });
const service = (name, spec) =>
  object('v1', 'Service', { spec: { selector: { app: 'db' }, ports: [{ port: 5432 }], ...spec } }, { name });
const webhook = (rule, type = 'Mutating') =>
  object('admissionregistration.k8s.io/v1', `${type}WebhookConfiguration`, {
    webhooks: [{ rules: [{ apiGroups: [''], ...rule }] }],
  });
const mounting = (path, readOnly) =>
  pod({
    volumes: [{ name: 'host', hostPath: { path } }],
    containers: [{ volumeMounts: [{ name: 'host', readOnly }] }],
  });
const SIZED = { containers: [{ resources: { requests: { cpu: 1, memory: '1Gi' } } }] };
const unmasked = pod({ hostUsers: false, containers: [{ securityContext: { procMount: 'Unmasked' } }] });
const apart = (kind, cpu) => {
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'app' } } };
  const terms = [kind === 'required' ? term : { weight: 1, podAffinityTerm: term }];
  const podAntiAffinity = { [`${kind}DuringSchedulingIgnoredDuringExecution`]: terms };
  return pod({ affinity: { podAntiAffinity }, containers: [{ resources: { requests: { cpu } } }] });
};

function labelled(labels) {
  const deployment = pod({});
  const { metadata } = deployment.spec.template;
  metadata.labels = { ...metadata.labels, ...labels };
  return deployment;
}

async function refusals(profile, objects, options) {
  const report = await checkObjects(profile, [objects].flat(), options);
  return { ...report, findings: report.findings.filter(({ rule }) => PLATFORM_RULE.test(rule)) };
}

function onPlatform(profile, cases) {
  test.each(cases)('%s', async (_, ...[objects, expected, options]) => {
    const { findings } = await refusals(profile, objects, options);
    expect(findings.map(({ level, rule }) => `${level} ${rule}`).sort()).toEqual([expected].flat());
  });
}

describe('managed AKS Automatic', () => {
  onPlatform('aks-automatic', [
    ['refuses a wildcard toleration', tolerating({}, { kind: 'DaemonSet' }), 'error forbidden-toleration'],
    ['may refuse a wildcard for one effect', tolerating({ effect: 'NoSchedule' }), ADVISED],
    ['may refuse the hosted nodes key', tolerating({ key: 'kubernetes.azure.com/hostedvm' }), ADVISED],
    [
      'refuses the toleration in kube-system, which only Safeguards exclude',
      tolerating({ key: 'CriticalAddonsOnly' }, within('kube-system')),
      ['error forbidden-toleration', 'error protected-namespace'],
    ],
    ['refuses an unmasked /proc, even in a user namespace', unmasked, 'error pod-security'],
    ['admits other tolerations', tolerating({ key: 'sku' }), []],
    ['refuses its own labels on a pod template', labelled({ 'kubernetes.azure.com/managedby': 'aks' }), RESTRICTED],
    [
      'may refuse a validating webhook on what it protects',
      webhook({ apiGroups: ['authentication.k8s.io'], resources: ['tokenreviews'] }, 'Validating'),
      'warning platform-restriction',
    ],
    ['admits one on other kinds', webhook({ apiGroups: ['example.com'], resources: ['widgets'] }, 'Validating'), []],
    ['may refuse a bare Pod that requests nothing', pod({}, { kind: 'Pod' }), ADVISED],
    ['admits one that has requests', pod(SIZED, { kind: 'Pod' }), []],
    [
      'refuses a Role in kube-system',
      object(RBAC, 'Role', {}, { namespace: 'kube-system' }),
      'error protected-namespace',
    ],
    [
      'refuses a release in dapr-system',
      object('v1', 'Secret'),
      'error protected-namespace',
      { namespace: 'dapr-system' },
    ],
    [
      'admits its cluster-scoped objects',
      [role([''], ['pods']), object('v1', 'Namespace')],
      [],
      { namespace: 'dapr-system' },
    ],
    ['does not guess the scope of a custom kind', object('example.com/v1', 'Thing'), [], { namespace: 'kube-system' }],
    ['refuses an image with no tag', container({ image: 'localhost:5000/app' }), RESTRICTED],
    ['refuses latest in an init container', pod({ initContainers: [{ image: 'app:latest' }] }), RESTRICTED],
    ['admits latest with a digest', container({ image: `app:latest@sha256:${'0'.repeat(64)}` }), []],
    ['admits latest in an excluded namespace', container({ image: 'app' }, within('azure-arc')), []],
    ['refuses a host path', mounting('/run', true), 'error pod-security'],
    ['admits a read-only folder of /var/log', mounting('/var/log/pods', true), []],
    ['refuses it when writable', mounting('/var/log', false), 'error pod-security'],
    ['refuses a path that only starts alike', mounting('/var/logs', true), 'error pod-security'],
    ['refuses a custom scheduler', pod({ schedulerName: 'volcano' }), RESTRICTED],
    ['admits the default one', pod({ schedulerName: 'default-scheduler' }), []],
    ['refuses externalIPs', service('db', { externalIPs: ['192.0.2.1'] }), RESTRICTED],
    ['refuses the second of two like Services', [service('a'), service('b')], RESTRICTED],
    ['may refuse a headless twin', [service('a'), service('b', { clusterIP: 'None' })], ADVISED],
    [
      'may refuse a twin on another port',
      [service('a'), service('b', { ports: [{ port: 5432, protocol: 'UDP' }] })],
      ADVISED,
    ],
    ['admits Services that select apart', [service('a'), service('b', { selector: { app: 'db', x: 'y' } })], []],
    ['refuses a grant of nodes/proxy', role([''], ['nodes', 'nodes/proxy']), RESTRICTED],
    ['may refuse a grant of everything', role(['*'], ['*']), ADVISED],
    ['admits a webhook on pods', webhook({ resources: ['pods'] }), []],
    ['but not before 1.36', webhook({ resources: ['pods'] }), RESTRICTED, { kubeVersion: '1.35' }],
    ['refuses a webhook on nodes', webhook({ resources: ['nodes'] }), RESTRICTED],
    ['and on nodes with their subresources', webhook({ resources: ['nodes/*'] }), RESTRICTED],
    ["admits one on another group's nodes", webhook({ apiGroups: ['longhorn.io'], resources: ['nodes'] }), []],
    ['admits one on all that is namespaced', webhook({ resources: ['*'], scope: 'Namespaced' }), []],
    [
      'refuses an in-tree provisioner',
      object('storage.k8s.io/v1', 'StorageClass', { provisioner: 'kubernetes.io/azure-disk' }),
      RESTRICTED,
    ],
    [
      'refuses its own labels on a pod',
      workload({ kind: 'Pod', metadata: { labels: { 'kubernetes.azure.com/x': 'y' } }, pod: SIZED }),
      'error platform-restriction',
    ],
    [
      'may refuse a binding to cluster-admin',
      object(RBAC, 'ClusterRoleBinding', { roleRef: { name: 'cluster-admin' } }),
      ADVISED,
    ],
  ]);

  test('refuses the CriticalAddonsOnly toleration on its line, and says what breaks under which policy', async () => {
    const metadata = { annotations: { 'helm.sh/hook': 'pre-upgrade' } };
    const job = tolerating({ key: 'CriticalAddonsOnly' }, { kind: 'Job', metadata });
    const { findings, placements, lineAt } = await refusals('aks-automatic', job);
    expect(findings).toMatchObject([{ rule: 'forbidden-toleration', level: 'error' }]);
    expect(findings[0].message).toMatch(/every upgrade fails.*aks-managed-critical-addons-only/s);
    expect(lineAt(findings[0].location)).toContain('- operator: Exists');
    expect(placements[0].verdict).toBe('rejected');
  });

  test.each([
    ['pod-security', pod({ hostPID: true }), /Do without this/],
    ['protected-namespace', pod({}, within('kube-system')), /in the release's namespace/],
  ])('says what to do about %s', async (_, refused, advice) => {
    expect((await refusals('aks-automatic', refused)).findings[0].message).toMatch(advice);
  });

  test('copes with fields of the wrong type', async () => {
    const odd = { tolerations: [null, 'x'], volumes: 'x', securityContext: [], schedulerName: null, hostNetwork: true };
    const objects = [pod(odd), service('a', { ports: 3, selector: null }), object(RBAC, 'Role', { rules: [null] })];
    expect((await refusals('aks-automatic', objects)).findings.map(({ rule }) => rule)).toEqual(['pod-security']);
  });
});

describe('classic AKS Automatic', () => {
  onPlatform('aks-automatic-classic', [
    ['admits a wildcard toleration in kube-system', tolerating({}, within('kube-system')), []],
    ['refuses latest', container({ image: 'app:latest' }), RESTRICTED],
    ['refuses externalIPs', service('db', { externalIPs: ['192.0.2.1'] }), RESTRICTED],
    ['but not before 1.36', service('db', { externalIPs: ['192.0.2.1'] }), [], { kubeVersion: '1.35' }],
  ]);
});

describe('a cluster extension on AKS Automatic', () => {
  onPlatform('aks-automatic-extension', [
    ['may be exempt in kube-system', pod({}, within('kube-system')), 'warning protected-namespace'],
    ['is still held to Safeguards', container({ image: 'app:latest' }), RESTRICTED],
  ]);

  test('is not called rejected for what it may be exempt from', async () => {
    const { findings, placements } = await refusals(
      'aks-automatic-extension',
      tolerating({ key: 'CriticalAddonsOnly' }),
    );
    expect(findings).toMatchObject([{ rule: 'forbidden-toleration', level: 'warning' }]);
    expect(placements[0].verdict).toBe('fits');
  });
});

describe('GKE Autopilot', () => {
  const large = {
    containers: [{ resources: { limits: { cpu: 16 } } }, { resources: { requests: { cpu: '14001m' } } }],
  };
  const gpu = { containers: [{ resources: { limits: { 'nvidia.com/gpu': 1 } } }] };
  onPlatform('gke-autopilot', [
    ['refuses a workload in kube-system', pod({}, within('kube-system')), 'error protected-namespace'],
    ['admits a Role there', object(RBAC, 'Role', {}, { namespace: 'kube-system' }), []],
    ['admits NET_RAW', container({ securityContext: { capabilities: { add: ['NET_RAW'] } } }), []],
    [
      'refuses NET_ADMIN',
      container({ securityContext: { capabilities: { add: ['NET_ADMIN'] } } }),
      'error pod-security',
    ],
    ['admits unconfined seccomp', container({ securityContext: { seccompProfile: { type: 'Unconfined' } } }), []],
    ['refuses the beta os label', pod({ nodeSelector: { 'beta.kubernetes.io/os': 'linux' } }), RESTRICTED],
    ['may refuse a label of your own', pod({ nodeSelector: { team: 'a' } }), ADVISED],
    [
      'admits it with a toleration',
      pod({ nodeSelector: { team: 'a' }, tolerations: [{ key: 'team', value: 'a' }] }),
      [],
    ],
    ['refuses a key of your own that has been seen refused', pod({ nodeSelector: { type: 'a' } }), RESTRICTED],
    ['but may not with a toleration', pod({ nodeSelector: { type: 'a' }, tolerations: [{ key: 'type' }] }), ADVISED],
    ['refuses an unmasked /proc', unmasked, 'error pod-security'],
    [
      'refuses an init container that is too large',
      pod({ initContainers: [{ resources: { requests: { cpu: 31 } } }] }),
      RESTRICTED,
    ],
    ['refuses more than 30 CPUs', pod(large), RESTRICTED],
    [
      'except in a compute class',
      pod({ ...large, nodeSelector: { 'cloud.google.com/compute-class': 'Balanced' } }),
      [],
    ],
    ['refuses a small pod that must be apart', apart('required', '250m'), RESTRICTED],
    ['admits one that prefers to be', apart('preferred', '250m'), []],
    ['counts the default request towards that minimum', apart('required', undefined), []],
    ['refuses a GPU of no kind', pod(gpu), RESTRICTED],
    ['admits a chosen GPU', pod({ ...gpu, nodeSelector: { 'cloud.google.com/gke-accelerator': 'nvidia-l4' } }), []],
    ['refuses the GPU toleration with no GPU', tolerating({ key: 'nvidia.com/gpu' }), RESTRICTED],
  ]);
});

describe('Fargate', () => {
  const adding = (capability) => container({ securityContext: { capabilities: { add: [capability] } } });
  onPlatform('eks-fargate', [
    ['admits a pod that states no security context', pod({}), []],
    ['refuses an added capability', adding('CHOWN'), 'error pod-security'],
    ['admits NET_BIND_SERVICE', adding('NET_BIND_SERVICE'), []],
    ["refuses the host's network", pod({ hostNetwork: true }), 'error pod-security'],
  ]);
});

describe('OpenShift', () => {
  const runningAs = (runAsUser) => pod({ serviceAccountName: 'own', securityContext: { runAsUser } });
  const granting = (constraint, name) =>
    object(RBAC, 'RoleBinding', {
      roleRef: { kind: 'ClusterRole', name: `system:openshift:scc:${constraint}` },
      subjects: [{ kind: 'ServiceAccount', name }],
    });
  onPlatform('openshift', [
    ['admits a pod that leaves its user open', pod({}), []],
    ['refuses a fixed user', runningAs(1234), RESTRICTED],
    ['refuses a fixed fsGroup', pod({ securityContext: { fsGroup: 1001 } }), RESTRICTED],
    ["may refuse an id in some namespace's range", runningAs(1000650000), ADVISED],
    ['admits a user that the release grants an SCC for', [runningAs(1234), granting('anyuid', 'own')], []],
    ["does not count another account's grant", [runningAs(1234), granting('anyuid', 'other')], RESTRICTED],
  ]);
});

describe("a user's profile", () => {
  const admission = { podSecurity: 'restricted', excludedNamespaces: ['tools'] };
  const labelled = object(
    'v1',
    'Namespace',
    {},
    { name: 'own', labels: { 'pod-security.kubernetes.io/enforce': 'privileged' } },
  );
  const rootInUserNamespace = pod({
    hostUsers: false,
    securityContext: { runAsUser: 0, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [{ securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } }],
  });
  onPlatform({ extends: 'amd64', admission }, [
    ['gives one finding for all that restricted misses', pod({ containers: [{}, {}] }), 'error pod-security'],
    ['leaves an excluded namespace alone', pod({ hostPID: true }, within('tools')), []],
    ['follows the label of a Namespace in the chart', [labelled, pod({ hostPID: true }, within('own'))], []],
    ['admits root in a user namespace', rootInUserNamespace, [], { kubeVersion: '1.35' }],
    ['but not before 1.35', rootInUserNamespace, ['error pod-security', 'error pod-security'], { kubeVersion: '1.34' }],
  ]);

  onPlatform({ extends: 'amd64', admission: { podSecurity: 'baseline' } }, [
    ['admits an unmasked /proc in a user namespace, as Kubernetes does', unmasked, []],
  ]);

  onPlatform({ extends: 'aks-automatic', admission: { latestTags: { level: 'off' }, excludedNamespaces: ['tools'] } }, [
    ['can lift a refusal that it inherits', container({ image: 'app' }), []],
    ['is warned where an exclusion may not help', tolerating({}, within('tools')), 'warning forbidden-toleration'],
  ]);
});
