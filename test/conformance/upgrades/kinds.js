// For each kind that charts ship: a least object, and the values that each of its fields may take.
// `undefined` leaves a field out. A function is given the case's number, for what must be unique in a cluster.
const u = undefined;
const IMAGE = 'example.com/app:1';
const LABELS = { app: 'a', part: 'b' };

const container = () => ({ name: 'c', image: IMAGE });
const template = (spec) => ({ metadata: { labels: LABELS }, spec: { containers: [container()], ...spec } });
const claim = () => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '2Gi' } } });
const below = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([keys, values]) => [`${prefix}.${keys}`, values]));

const probe = { httpGet: { port: 80 } };
const field = { fieldPath: 'metadata.name' };
const variable = (fieldRef) => [{ name: 'A', valueFrom: { fieldRef } }];
const POD = {
  'containers.0.image': [IMAGE, 'example.com/app:2', 'example.com/app', 'example.com:5000/app:latest'],
  'containers.0.imagePullPolicy': [u, 'IfNotPresent', 'Always', ''],
  'containers.0.args': [u, [], ['a'], ['a', '']],
  'containers.0.env': [
    u,
    [{ name: 'A' }],
    [{ name: 'A', value: '' }],
    variable(field),
    variable({ ...field, apiVersion: 'v1' }),
  ],
  'containers.0.ports': [u, [{ containerPort: 80 }], [{ containerPort: 80, protocol: 'TCP' }]],
  'containers.0.resources': [
    u,
    {},
    { limits: { cpu: 1 } },
    { limits: { cpu: '1000m' } },
    { limits: { cpu: 1 }, requests: { cpu: '1' } },
  ],
  'containers.0.livenessProbe': [
    u,
    probe,
    { httpGet: { port: 80, path: '/', scheme: 'HTTP' }, periodSeconds: 10, initialDelaySeconds: 0 },
  ],
  'containers.0.securityContext': [u, {}, { privileged: false }, { runAsUser: 0 }],
  'containers.0.terminationMessagePolicy': [u, 'File', 'FallbackToLogsOnError'],
  volumes: [
    u,
    [{ name: 'v', secret: { secretName: 's' } }],
    [{ name: 'v', secret: { secretName: 's', defaultMode: 420 } }],
  ],
  dnsPolicy: [u, 'ClusterFirst', 'Default'],
  hostNetwork: [u, false, true],
  enableServiceLinks: [u, true, false],
  securityContext: [u, {}, { fsGroup: 1 }],
  terminationGracePeriodSeconds: [u, 30, 60],
  serviceAccountName: [u, 'one', 'two'],
  affinity: [u, u, {}, { nodeAffinity: {} }],
  activeDeadlineSeconds: [u, 10, 20],
  nodeSelector: [u, {}, { pool: 'a' }],
  tolerations: [u, [], [{ key: 'a', operator: 'Exists' }], [{ key: 'b', operator: 'Exists' }]],
};

const SELECTING = {
  'spec.selector': [
    { matchLabels: { app: 'a' } },
    { matchLabels: { app: 'a' }, matchExpressions: [] },
    { matchLabels: LABELS },
    { matchExpressions: [{ key: 'app', operator: 'In', values: ['a'] }] },
  ],
  'spec.minReadySeconds': [u, 5],
  'spec.template.spec.containers.0.image': POD['containers.0.image'],
};

const CLAIM = {
  accessModes: [['ReadWriteOnce'], ['ReadWriteMany']],
  'resources.requests.storage': ['2Gi', '2048Mi', '1Gi', '3Gi'],
  storageClassName: [u, null, '', 'fast', 'slow'],
  volumeMode: [u, 'Filesystem', 'Block'],
  selector: [u, u, {}, { matchLabels: { tier: 'a' } }],
};

const JOB = {
  ...below('template.spec', POD),
  'template.metadata.labels.chart': [u, 'one', 'two'],
  completions: [u, 1, 3],
  parallelism: [u, 1, 3],
  completionMode: [u, 'NonIndexed', 'Indexed'],
  backoffLimit: [u, 1],
  suspend: [u, u, u, true],
  podFailurePolicy: [u, u, { rules: [{ action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget' }] }] }],
};

const rolling = { type: 'RollingUpdate' };
const group = 'rbac.authorization.k8s.io';
const binding = {
  object: { roleRef: { kind: 'ClusterRole' } },
  fields: {
    'roleRef.name': ['view', 'edit'],
    'roleRef.apiGroup': [u, group],
    subjects: [u, [{ kind: 'User', name: 'a', apiGroup: group }]],
  },
};
const role = { fields: { rules: [u, [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]] } };
const webhooks = {
  object: {
    webhooks: [
      {
        name: 'a.example.com',
        sideEffects: 'None',
        admissionReviewVersions: ['v1'],
        clientConfig: { service: { namespace: 'a' } },
      },
    ],
  },
  fields: { 'webhooks.0.clientConfig.service.name': ['a', 'b'], 'webhooks.0.failurePolicy': [u, 'Ignore'] },
};
const version = (name, storage) => ({ name, storage, served: true, schema: { openAPIV3Schema: { type: 'object' } } });
const address = (block) => (number) => `10.96.${block + Math.floor(number / 250) * 2}.${(number % 250) + 1}`;

/** `weight` is how many pairs a kind gets, beside the others. */
export const KINDS = {
  'apps/v1 Deployment': {
    weight: 3,
    object: { spec: { template: template() } },
    fields: {
      ...SELECTING,
      'spec.strategy': [u, rolling, { type: 'Recreate' }, { ...rolling, rollingUpdate: { maxSurge: 1 } }],
    },
  },
  'apps/v1 DaemonSet': {
    weight: 2,
    object: { spec: { template: template() } },
    fields: { ...SELECTING, 'spec.updateStrategy': [u, rolling, { type: 'OnDelete' }] },
  },
  'apps/v1 ReplicaSet': { object: { spec: { template: template() } }, fields: SELECTING },
  'apps/v1 StatefulSet': {
    weight: 8,
    object: { spec: { template: template(), volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim() }] } },
    fields: {
      ...SELECTING,
      ...below('spec.volumeClaimTemplates.0.spec', CLAIM),
      'spec.volumeClaimTemplates.0.kind': [u, 'PersistentVolumeClaim'],
      'spec.volumeClaimTemplates.0.metadata.labels': [u, {}, { chart: 'one' }],
      'spec.volumeClaimTemplates.0.status': [u, {}, { phase: 'Pending' }],
      'spec.serviceName': [u, '', 'a', 'b'],
      'spec.podManagementPolicy': [u, 'OrderedReady', 'Parallel'],
      'spec.revisionHistoryLimit': [u, 3],
      'spec.updateStrategy': [u, rolling, { type: 'OnDelete' }, { ...rolling, rollingUpdate: { partition: 1 } }],
      'spec.persistentVolumeClaimRetentionPolicy': [u, { whenScaled: 'Delete' }],
    },
  },
  'batch/v1 Job': {
    weight: 12,
    object: { spec: { template: template({ restartPolicy: 'Never' }) } },
    fields: below('spec', JOB),
  },
  'batch/v1 CronJob': {
    object: {
      spec: { schedule: '0 3 * * *', jobTemplate: { spec: { template: template({ restartPolicy: 'Never' }) } } },
    },
    fields: below('spec.jobTemplate.spec', JOB),
  },
  'v1 Pod': {
    weight: 6,
    object: { spec: { containers: [container()] } },
    fields: below('spec', { ...POD, restartPolicy: [u, 'Always', 'Never'] }),
  },
  'v1 Service': {
    weight: 10,
    object: { spec: { selector: LABELS, ports: [{ name: 'http' }] } },
    fields: below('spec', {
      type: [u, 'ClusterIP', 'NodePort', 'LoadBalancer', 'LoadBalancer'],
      clusterIP: [u, u, '', 'None', address(100), address(101)],
      'ports.0.port': [80, 81],
      sessionAffinity: [u, 'None', 'ClientIP'],
      externalTrafficPolicy: [u, u, u, 'Local'],
      loadBalancerClass: [u, u, u, 'example.com/a', 'example.com/b'],
    }),
  },
  'v1 PersistentVolumeClaim': {
    weight: 5,
    object: { spec: claim() },
    fields: {
      ...below('spec', CLAIM),
      'metadata.annotations': [
        u,
        u,
        ...['fast', 'slow'].map((name) => ({ 'volume.beta.kubernetes.io/storage-class': name })),
      ],
    },
  },
  'v1 PersistentVolume': {
    weight: 2,
    object: { spec: { accessModes: ['ReadWriteOnce'] } },
    fields: below('spec', {
      'capacity.storage': ['1Gi', '2Gi'],
      'hostPath.path': ['/a', '/b'],
      'hostPath.type': [u, '', 'Directory'],
      volumeMode: [u, 'Filesystem', 'Block'],
      persistentVolumeReclaimPolicy: [u, 'Retain', 'Recycle'],
      nodeAffinity: [
        u,
        { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'a', operator: 'Exists' }] }] } },
      ],
    }),
  },
  'v1 Secret': {
    weight: 3,
    fields: {
      type: [u, 'Opaque', 'example.com/a'],
      immutable: [u, false, true, true],
      data: [{ a: 'YQ==' }, { a: 'Yg==' }],
      stringData: [u, u, { a: 'a' }],
    },
  },
  'v1 ConfigMap': {
    weight: 2,
    fields: { immutable: [u, true, true], data: [u, { a: 'a' }, { a: 'b' }], binaryData: [u, { b: 'YQ==' }] },
  },
  'v1 ServiceAccount': { fields: { automountServiceAccountToken: [u, true, false] } },
  'v1 Namespace': { fields: { 'metadata.labels.team': [u, 'a'] } },
  'v1 LimitRange': {
    fields: { 'spec.limits': ['50Gi', '60Gi'].map((storage) => [{ type: 'PersistentVolumeClaim', max: { storage } }]) },
  },
  'v1 ResourceQuota': {
    // No controller works out a quota's status, so it is kept away from the other objects.
    object: { metadata: { namespace: 'kube-public' } },
    fields: {
      'spec.hard.pods': ['5', '6'],
      'spec.scopes': [u, ['Terminating', 'BestEffort'], ['BestEffort', 'Terminating']],
    },
  },
  [`${group}/v1 Role`]: role,
  [`${group}/v1 ClusterRole`]: role,
  [`${group}/v1 RoleBinding`]: binding,
  [`${group}/v1 ClusterRoleBinding`]: binding,
  'policy/v1 PodDisruptionBudget': {
    fields: { 'spec.selector': SELECTING['spec.selector'], 'spec.minAvailable': [1, 2] },
  },
  'autoscaling/v2 HorizontalPodAutoscaler': {
    object: { spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment' } } },
    fields: { 'spec.scaleTargetRef.name': ['a', 'b'], 'spec.maxReplicas': [2, 3] },
  },
  'networking.k8s.io/v1 NetworkPolicy': { fields: { 'spec.podSelector': SELECTING['spec.selector'] } },
  'networking.k8s.io/v1 Ingress': {
    object: { spec: { defaultBackend: { service: { name: 'a', port: { number: 80 } } } } },
    fields: { 'spec.ingressClassName': [u, 'a', 'b'] },
  },
  'networking.k8s.io/v1 IngressClass': {
    fields: { 'spec.controller': ['example.com/a', 'example.com/b'], 'spec.parameters': [u, { kind: 'A', name: 'a' }] },
  },
  'discovery.k8s.io/v1 EndpointSlice': { fields: { addressType: ['IPv4', 'IPv6'], ports: [u, [{ port: 80 }]] } },
  'storage.k8s.io/v1 StorageClass': {
    weight: 3,
    fields: {
      provisioner: ['example.com/a', 'example.com/b'],
      parameters: [u, {}, { type: 'a' }, { type: '' }],
      reclaimPolicy: [u, 'Delete', 'Retain'],
      volumeBindingMode: [u, 'Immediate', 'WaitForFirstConsumer'],
      allowVolumeExpansion: [u, true],
      mountOptions: [u, ['ro']],
    },
  },
  'storage.k8s.io/v1 CSIDriver': {
    weight: 2,
    object: { spec: {} },
    fields: below('spec', {
      attachRequired: [u, true, false],
      podInfoOnMount: [u, true],
      fsGroupPolicy: [u, 'File'],
      volumeLifecycleModes: [u, ['Persistent'], ['Persistent', 'Ephemeral'], ['Ephemeral']],
    }),
  },
  'storage.k8s.io/v1 VolumeAttributesClass': {
    fields: {
      driverName: ['a.example.com', 'b.example.com'],
      'parameters.iops': ['1', '2'],
      'metadata.labels.a': [u, 'a'],
    },
  },
  'scheduling.k8s.io/v1 PriorityClass': {
    fields: { value: [0, 10], preemptionPolicy: [u, 'PreemptLowerPriority', 'Never'], description: [u, 'a'] },
  },
  'node.k8s.io/v1 RuntimeClass': { fields: { handler: ['a', 'b'], 'scheduling.nodeSelector.pool': ['a', 'b'] } },
  'resource.k8s.io/v1 ResourceClaimTemplate': {
    object: { spec: { spec: { devices: { requests: [{ name: 'gpu' }] } } } },
    fields: below('spec.spec.devices.requests.0.exactly', { deviceClassName: ['a', 'b'], count: [u, 1, 2] }),
  },
  'admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration': webhooks,
  'admissionregistration.k8s.io/v1 MutatingWebhookConfiguration': webhooks,
  'apiextensions.k8s.io/v1 CustomResourceDefinition': {
    weight: 2,
    object: { spec: { names: { plural: 'things' } } },
    fields: {
      'metadata.name': [(number) => `things.c${number}.example.com`],
      'spec.group': [(number) => `c${number}.example.com`],
      'spec.scope': ['Namespaced', 'Cluster'],
      'spec.names.kind': ['Thing', 'Item'],
      'spec.names.shortNames': [u, ['th']],
      'spec.versions': [[version('v1', true)], [version('v1', false), version('v2', true)], [version('v2', true)]],
    },
  },
};
