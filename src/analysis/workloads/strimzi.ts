// Strimzi's brokers are placed by their node pool's template, or by the Kafka's where the pool has none.
import { mappingAt, qualifiedKindOf, textAt } from '../../model/fields.ts';
import type { Resource } from '../../model/workload.ts';
import { groupBy, valueAt } from '../../support/data.ts';
import { byKind } from './tables.ts';

const KAFKA = 'Kafka.kafka.strimzi.io';
const POOL = 'KafkaNodePool.kafka.strimzi.io';

const kindOf = ({ rendered }: Resource) => qualifiedKindOf(rendered.reference);

function clusterOf(resource: Resource): string | undefined {
  const { reference, object } = resource.rendered;
  const name =
    kindOf(resource) === KAFKA ? reference.name : textAt(object, ['metadata', 'labels', 'strimzi.io/cluster']);
  return name && `${reference.namespace}/${name}`;
}

const inherits = ({ rendered }: Resource) => !mappingAt(rendered.object, ['spec', 'template']);
const brokersOf = ({ rendered }: Resource) => mappingAt(rendered.object, ['spec', 'kafka']);
const placesBrokers = (kafka: Resource) => mappingAt(brokersOf(kafka), ['template', 'pod']) !== undefined;

/** Keeps only the workload whose template decides. */
export function settleNodePools(resources: Resource[]): Resource[] {
  const ofKind = byKind(resources);
  const [kafkas, pools] = [groupBy(ofKind(KAFKA), clusterOf), groupBy(ofKind(POOL), clusterOf)];

  const kafkaDecides = (kafka: Resource) => {
    const own = pools.get(clusterOf(kafka));
    if (own) return placesBrokers(kafka) && own.some(inherits);
    return placesBrokers(kafka) || valueAt(brokersOf(kafka), ['replicas']) !== undefined;
  };
  const poolDecides = (pool: Resource) => {
    const [kafka] = kafkas.get(clusterOf(pool)) ?? [];
    return !inherits(pool) || (kafka ? !placesBrokers(kafka) : clusterOf(pool) === undefined);
  };

  return resources.map((resource) => {
    if (kindOf(resource) === POOL && !poolDecides(resource)) return { ...resource, workloads: [] };
    if (kindOf(resource) !== KAFKA || kafkaDecides(resource)) return resource;
    return { ...resource, workloads: resource.workloads.filter(({ part }) => part !== 'kafka') };
  });
}
