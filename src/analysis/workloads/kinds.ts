import { qualifiedKind } from '../../model/fields.ts';
import type { Workload, WorkloadKind } from '../../model/workload.ts';
import { groupBy, type KeyPath, type Mapping, once } from '../../support/data.ts';
import {
  addInstanceAntiAffinity,
  addSubsetPlacement,
  asPrometheusOperatorRuns,
  atKnativeMinimum,
  labelWithElasticCluster,
  unlessBorrowing,
  withoutTemplatedImages,
} from './operators.ts';
import { asRayRuns } from './ray.ts';

export interface KindRow extends WorkloadKind {
  /** What the operator does that paths cannot say; nothing if it makes no such pod. `place` is what `each` matched. */
  adjust?: (workload: Workload, object: Mapping, place: KeyPath) => Workload | undefined;
}

type Shape = Omit<KindRow, 'group' | 'kind'>;

function rows(group: string, kinds: string[], ...shapes: Shape[]): KindRow[] {
  return kinds.flatMap((kind) => shapes.map((shape) => ({ group, kind, ...shape })));
}

function under(parent: string, fields: string[]): Record<string, string> {
  return Object.fromEntries(fields.map((field) => [field, `${parent}.${field}`]));
}

const TEMPLATE: Shape = { podSpec: 'spec.template.spec' };
const REPLICATED: Shape = { ...TEMPLATE, replicas: 'spec.replicas' };
const DAEMON: Shape = { ...TEMPLATE, controller: 'daemon' };
const job = (spec: string): Shape => ({
  podSpec: `${spec}.template.spec`,
  controller: 'job',
  replicas: `${spec}.parallelism`,
});

/** A core object is a workload even when its pod spec is missing, so that rules can say so. */
const core = (shape: Shape): Shape => ({ ...shape, each: '' });

const SCHEDULING = ['affinity', 'tolerations', 'topologySpreadConstraints', 'priorityClassName', 'schedulerName'];

const PROMETHEUS: Shape = {
  podSpec: 'spec',
  replicas: 'spec.replicas',
  images: ['spec.image', 'spec.thanos.image'],
  fields: under('spec', [...SCHEDULING, 'nodeSelector', 'resources', 'containers', 'initContainers', 'hostNetwork']),
  adjust: asPrometheusOperatorRuns,
};

const elastic = (each: string, count?: string): Shape => ({
  each,
  podSpec: `${each}.podTemplate.spec`,
  partial: true,
  images: ['spec.image'],
  ...(count ? { replicas: `${each}.${count}` } : { controller: 'daemon' }),
});

const strimzi = (each: string, part?: string): Shape => ({
  each,
  part,
  podSpec: `${each}.template.pod`,
  replicas: `${each}.replicas`,
  images: [`${each}.image`],
  fields: { ...under(`${each}.template.pod`, SCHEDULING), ...under(each, ['resources']) },
});

const subsets = (template: string): Shape => ({
  each: 'spec.topology.subsets[]',
  podSpec: `spec.template.${template}.spec.template.spec`,
  replicas: 'spec.topology.subsets[].replicas',
  adjust: addSubsetPlacement,
});

/** `cluster` is the path to a RayCluster's spec. */
const ray = (cluster: string): Shape[] => [
  { part: 'head', podSpec: `${cluster}.headGroupSpec.template.spec`, adjust: asRayRuns },
  { podSpec: `${cluster}.workerGroupSpecs[].template.spec`, adjust: asRayRuns },
];

const rayJob = (spec: string): Shape[] => [
  ...ray(`${spec}.rayClusterSpec`).map((shape): Shape => ({ ...shape, controller: 'job' })),
  { part: 'submitter', podSpec: `${spec}.submitterPodTemplate.spec`, controller: 'job' },
];

function builtInKinds(): KindRow[] {
  const analysis = { ...job('spec.metrics[].provider.job.spec'), adjust: withoutTemplatedImages };
  return [
    ...rows('', ['Pod'], core({ podSpec: 'spec', controller: 'pod' })),
    ...rows('', ['ReplicationController'], core(REPLICATED)),
    ...rows('apps', ['Deployment', 'ReplicaSet', 'StatefulSet'], core(REPLICATED)),
    ...rows('apps', ['DaemonSet'], core(DAEMON)),
    ...rows('extensions', ['Deployment', 'ReplicaSet'], core(REPLICATED)),
    ...rows('extensions', ['DaemonSet'], core(DAEMON)),
    ...rows('batch', ['Job'], core(job('spec'))),
    ...rows('batch', ['CronJob'], core(job('spec.jobTemplate.spec'))),

    ...rows('argoproj.io', ['Rollout'], { ...REPLICATED, adjust: unlessBorrowing }),
    ...rows('argoproj.io', ['Experiment'], {
      podSpec: 'spec.templates[].template.spec',
      replicas: 'spec.templates[].replicas',
    }),
    ...rows('argoproj.io', ['AnalysisTemplate', 'ClusterAnalysisTemplate', 'AnalysisRun'], analysis),

    ...rows('keda.sh', ['ScaledJob'], job('spec.jobTargetRef')),

    ...rows('serving.knative.dev', ['Service', 'Configuration'], {
      ...TEMPLATE,
      partial: true,
      adjust: atKnativeMinimum,
    }),

    ...rows('apps.kruise.io', ['CloneSet', 'StatefulSet'], REPLICATED),
    ...rows('apps.kruise.io', ['DaemonSet', 'BroadcastJob'], DAEMON),
    ...rows('apps.kruise.io', ['AdvancedCronJob'], job('spec.template.jobTemplate.spec'), {
      podSpec: 'spec.template.broadcastJobTemplate.spec.template.spec',
      controller: 'daemon',
    }),
    ...rows(
      'apps.kruise.io',
      ['UnitedDeployment'],
      ...['deploymentTemplate', 'statefulSetTemplate', 'advancedStatefulSetTemplate', 'cloneSetTemplate'].map(subsets),
    ),

    ...rows('ray.io', ['RayCluster'], ...ray('spec')),
    ...rows('ray.io', ['RayService'], ...ray('spec.rayClusterConfig')),
    ...rows('ray.io', ['RayJob'], ...rayJob('spec')),
    ...rows('ray.io', ['RayCronJob'], ...rayJob('spec.jobTemplate')),

    ...rows('monitoring.coreos.com', ['Prometheus', 'PrometheusAgent', 'Alertmanager', 'ThanosRuler'], PROMETHEUS),

    ...rows('elasticsearch.k8s.elastic.co', ['Elasticsearch'], {
      ...elastic('spec.nodeSets[]', 'count'),
      adjust: labelWithElasticCluster,
    }),
    ...rows('kibana.k8s.elastic.co', ['Kibana'], elastic('spec', 'count')),
    ...rows('apm.k8s.elastic.co', ['ApmServer'], elastic('spec', 'count')),
    ...rows('logstash.k8s.elastic.co', ['Logstash'], elastic('spec', 'count')),
    ...rows('enterprisesearch.k8s.elastic.co', ['EnterpriseSearch'], elastic('spec', 'count')),
    ...rows('maps.k8s.elastic.co', ['ElasticMapsServer'], elastic('spec', 'count')),
    ...rows('beat.k8s.elastic.co', ['Beat'], elastic('spec.daemonSet'), elastic('spec.deployment', 'replicas')),
    ...rows(
      'agent.k8s.elastic.co',
      ['Agent'],
      elastic('spec.daemonSet'),
      elastic('spec.deployment', 'replicas'),
      elastic('spec.statefulSet', 'replicas'),
    ),

    ...rows('postgresql.cnpg.io', ['Cluster'], {
      podSpec: 'spec',
      replicas: 'spec.instances',
      images: ['spec.imageName'],
      fields: {
        ...under('spec', [...SCHEDULING, 'resources']),
        ...under('spec.affinity', ['nodeSelector', 'tolerations']),
      },
      adjust: addInstanceAntiAffinity,
    }),
    ...rows('postgresql.cnpg.io', ['Pooler'], { ...TEMPLATE, each: 'spec', replicas: 'spec.instances', partial: true }),

    ...rows(
      'kafka.strimzi.io',
      ['Kafka'],
      ...['kafka', 'zookeeper', 'entityOperator', 'kafkaExporter', 'cruiseControl'].map((part) =>
        strimzi(`spec.${part}`, part),
      ),
    ),
    ...rows('kafka.strimzi.io', ['KafkaNodePool', 'KafkaConnect', 'KafkaMirrorMaker2', 'KafkaBridge'], strimzi('spec')),
  ];
}

const byKind = (table: KindRow[]) => groupBy(table, ({ kind, group }) => qualifiedKind(kind, group));

const builtInTable = once(() => byKind(builtInKinds()));

/** The rows of each qualified kind. A user's rows for a kind replace ours. */
export function kindTable(own: WorkloadKind[]): Map<string, KindRow[]> {
  return new Map([...builtInTable(), ...byKind(own)]);
}
