import { APP_IMAGE, checkObjects, project, workload, X86_IMAGE } from '../../support/project.js';
import { ARCH, ARM_ONLY, findingsOf, MIXED, normalise, requiredNodes, resource } from './support.js';

const nodeSelector = { [ARCH]: 'amd64' };
const affinity = requiredNodes({ key: ARCH, operator: 'In', values: ['amd64'] });
const template = { spec: { nodeSelector, containers: [{ name: 'main', image: APP_IMAGE }] } };
const podTemplate = {
  spec: { nodeSelector, containers: [{ name: 'main', resources: { limits: { memory: '1Gi' } } }] },
};

test.each([
  ['argoproj.io', 'Rollout', { template }],
  ['argoproj.io', 'Experiment', { templates: [{ name: 'canary', template }] }],
  ['argoproj.io', 'AnalysisTemplate', { metrics: [{ provider: {} }, { provider: { job: { spec: { template } } } }] }],
  ['keda.sh', 'ScaledJob', { jobTargetRef: { template } }],
  ['serving.knative.dev', 'Service', { template: { spec: { ...template.spec, containerConcurrency: 5 } } }],
  ['apps.kruise.io', 'CloneSet', { template }],
  ['apps.kruise.io', 'StatefulSet', { template }],
  ['apps.kruise.io', 'DaemonSet', { template }],
  ['apps.kruise.io', 'BroadcastJob', { template }],
  ['apps.kruise.io', 'AdvancedCronJob', { template: { jobTemplate: { spec: { template } } } }],
  ['monitoring.coreos.com', 'Prometheus', { ...podTemplate.spec, retention: '1d', resources: {} }],
  ['monitoring.coreos.com', 'Alertmanager', { affinity }],
  ['elasticsearch.k8s.elastic.co', 'Elasticsearch', { nodeSets: [{ name: 'hot', count: 3, podTemplate }] }],
  ['kibana.k8s.elastic.co', 'Kibana', { count: 1, podTemplate }],
  ['beat.k8s.elastic.co', 'Beat', { daemonSet: { podTemplate } }],
  ['postgresql.cnpg.io', 'Cluster', { instances: 1, affinity: { nodeSelector, topologyKey: 'zone' } }],
  ['postgresql.cnpg.io', 'Cluster', { instances: 1, affinity }],
  ['kafka.strimzi.io', 'Kafka', { kafka: { template: { pod: { affinity } } } }],
  ['kafka.strimzi.io', 'KafkaNodePool', { replicas: 3, template: { pod: { affinity } } }],
])('a pin in %s %s is found on its own line, and nothing else is', async (group, kind, spec) => {
  const { findings, lineAt } = await checkObjects(ARM_ONLY, resource(`${group}/v1`, kind, spec));
  expect(findings.map(({ rule }) => rule)).toEqual(['arch-mismatch']);
  expect(lineAt(findings[0].location)).toMatch(/arch|amd64|values/);
});

test('each node set of an Elasticsearch is placed on its own', async () => {
  const nodeSets = [
    { name: 'hot', count: 3, podTemplate },
    { name: 'cold', count: 2 },
  ];
  const { placements } = await checkObjects(
    MIXED,
    resource('elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', { nodeSets }),
  );
  expect(Object.fromEntries(placements.map(({ part, pools, replicas }) => [part, [pools, replicas.wanted]]))).toEqual({
    hot: [['x86'], 3],
    cold: [['x86', 'arm'], 2],
  });
});

test("each subset of a UnitedDeployment adds its own term to the template's", async () => {
  const subset = (arch) => ({
    name: arch,
    nodeSelectorTerm: { matchExpressions: [{ key: ARCH, operator: 'In', values: [arch] }] },
  });
  const spec = {
    template: { cloneSetTemplate: { spec: { template: { spec: { containers: template.spec.containers } } } } },
    topology: { subsets: [subset('amd64'), subset('arm64')] },
  };
  const { placements } = await checkObjects(MIXED, resource('apps.kruise.io/v1alpha1', 'UnitedDeployment', spec));
  expect(Object.fromEntries(placements.map(({ part, pools }) => [part, pools]))).toEqual({
    amd64: ['x86'],
    arm64: ['arm'],
  });
});

test('an image named outside the containers is checked', async () => {
  const prometheus = resource('monitoring.coreos.com/v1', 'Prometheus', { image: X86_IMAGE });
  expect(await findingsOf('image-platform-mismatch', ARM_ONLY, prometheus)).toMatchObject([
    { line: `image: ${X86_IMAGE}` },
  ]);
});

test.each([
  ['required', 2],
  ['preferred', 3],
])("CloudNativePG's %s anti-affinity fits %i of three instances on two nodes", async (podAntiAffinityType, fit) => {
  const cluster = resource('postgresql.cnpg.io/v1', 'Cluster', { instances: 3, affinity: { podAntiAffinityType } });
  const { placements } = await checkObjects({ pools: [{ name: 'two', arch: 'amd64', nodes: 2 }] }, cluster);
  expect(placements[0].replicas).toEqual({ wanted: 3, fit });
});

test("CloudNativePG's further anti-affinity counts", async () => {
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { 'cnpg.io/cluster': 'db' } } };
  const additionalPodAntiAffinity = { requiredDuringSchedulingIgnoredDuringExecution: [term] };
  const cluster = resource('postgresql.cnpg.io/v1', 'Cluster', {
    instances: 3,
    affinity: { additionalPodAntiAffinity },
  });
  cluster.metadata.name = 'db';
  const { placements } = await checkObjects({ pools: [{ name: 'two', arch: 'amd64', nodes: 2 }] }, cluster);
  expect(placements[0].replicas).toEqual({ wanted: 3, fit: 2 });
});

test.each([
  ['postgresql.cnpg.io/v1', 'Cluster', { nodeSelector }, 'spec.affinity.nodeSelector'],
  ['kafka.strimzi.io/v1', 'KafkaNodePool', { template: { pod: { nodeSelector } } }, 'nodeAffinity'],
])('a nodeSelector that a %s %s ignores is an invalid field', async (apiVersion, kind, spec, advice) => {
  const findings = await findingsOf('invalid-field', MIXED, resource(apiVersion, kind, spec));
  expect(findings).toMatchObject([{ line: 'nodeSelector:', message: expect.stringContaining(advice) }]);
});

describe('on two nodes', () => {
  const TWO = { pools: [{ name: 'two', arch: 'amd64', nodes: 2 }] };
  const topologyKey = 'kubernetes.io/hostname';
  const apart = (matchLabels) => ({
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey, labelSelector: { matchLabels } }],
    },
  });
  const elastic = { spec: { affinity: apart({ 'elasticsearch.k8s.elastic.co/cluster-name': 'app' }) } };
  const scaled = { metadata: { annotations: { 'autoscaling.knative.dev/min-scale': '3' } }, ...template };

  test.each([
    ['monitoring.coreos.com', 'Prometheus', 4, 2, { replicas: 2, shards: 2, affinity: apart({ prometheus: 'app' }) }],
    ['monitoring.coreos.com', 'Alertmanager', 3, 2, { replicas: 3, affinity: apart({ alertmanager: 'app' }) }],
    ['elasticsearch.k8s.elastic.co', 'Elasticsearch', 3, 2, { nodeSets: [{ count: 3, podTemplate: elastic }] }],
    ['serving.knative.dev', 'Service', 3, 3, { template: scaled }],
  ])('%s %s wants %i pods, and %i fit', async (group, kind, wanted, fit, spec) => {
    expect((await checkObjects(TWO, resource(`${group}/v1`, kind, spec))).placements[0].replicas).toEqual({
      wanted,
      fit,
    });
  });

  test("prometheus-operator's own field in a spread constraint is valid", async () => {
    const spread = { topologyKey, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', additionalLabelSelectors: 'OnShard' };
    const prometheus = resource('monitoring.coreos.com/v1', 'Prometheus', { topologySpreadConstraints: [spread] });
    expect((await checkObjects(TWO, prometheus)).findings).toEqual([]);
  });
});

test("a SidecarSet's image is checked in the pods that it selects", async () => {
  const spec = { selector: { matchLabels: { app: 'web' } }, containers: [{ name: 'logs', image: X86_IMAGE }] };
  const objects = [resource('apps.kruise.io/v1alpha1', 'SidecarSet', spec), workload({ name: 'web' }), workload()];
  expect(await findingsOf('spawned-pod-mismatch', ARM_ONLY, objects)).toMatchObject([
    { name: 'web', message: expect.stringContaining('the logs sidecar of SidecarSet app') },
  ]);
});

test("a Rollout's empty template is no workload beside a workloadRef", () => {
  const spec = { workloadRef: { kind: 'Deployment', name: 'web' }, template: { spec: { containers: [] } } };
  expect(normalise(resource('argoproj.io/v1alpha1', 'Rollout', spec)).workloads).toEqual([]);
});

test('an image that an analysis fills in later is not checked', () => {
  const job = { spec: { template: { spec: { containers: [{ image: 'example.com/app:{{args.tag}}' }] } } } };
  const analysis = resource('argoproj.io/v1alpha1', 'AnalysisTemplate', { metrics: [{ provider: { job } }] });
  expect(normalise(analysis).workloads).toMatchObject([{ images: [] }]);
});

describe("Strimzi's brokers", () => {
  const placed = { template: { pod: { affinity } } };
  const kafka = (brokers) => resource('kafka.strimzi.io/v1', 'Kafka', { kafka: brokers });
  const pool = (spec) =>
    resource('kafka.strimzi.io/v1', 'KafkaNodePool', spec, { labels: { 'strimzi.io/cluster': 'app' } });

  test.each([
    ["follow their pool's template", [kafka(placed), pool(placed)], ['KafkaNodePool']],
    ["follow the Kafka's where the pool has none", [kafka(placed), pool({})], ['Kafka']],
    ["are the pool's where neither has one", [kafka({}), pool({})], ['KafkaNodePool']],
    ['are unknown where the Kafka is elsewhere', [pool({})], []],
    ['are unknown where the pools are elsewhere', [kafka({})], []],
  ])('%s', (_, objects, kinds) => {
    expect(normalise(objects).workloads.map(({ kind }) => kind)).toEqual(kinds);
  });
});

describe("a row in the config's workloadKinds", () => {
  const row = {
    group: 'example.com',
    kind: 'Farm',
    podSpec: 'spec.pools[].template.spec',
    replicas: 'spec.pools[].size',
  };
  const farm = resource('example.com/v1', 'Farm', { pools: [{ name: 'fast', size: 4, template }] });

  test('makes a workload of each item', async () => {
    const folder = project({ 'app.yaml': farm, '.arch-lint.yaml': { workloadKinds: [row] } });
    const { placements } = await folder.check('app.yaml', '--arch', 'arm64');
    expect(placements).toMatchObject([{ part: 'fast', verdict: 'unschedulable', replicas: { wanted: 4 } }]);
  });

  test('is refused, with its line, when the group has a version', async () => {
    const folder = project({
      'app.yaml': farm,
      '.arch-lint.yaml': { workloadKinds: [{ ...row, group: 'example.com/v1' }] },
    });
    const { status, stderr } = await folder.run(['app.yaml', '--offline']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/\.arch-lint\.yaml:2.*without its version/s)]);
  });
});
