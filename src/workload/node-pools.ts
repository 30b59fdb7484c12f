import { groupBy, valueAt } from '../support/data.ts';
import { mappingAt, qualifiedKindOf, textAt } from './read.ts';
import type { Member } from './types.ts';

const KAFKA = 'Kafka.kafka.strimzi.io';
const POOL = 'KafkaNodePool.kafka.strimzi.io';

const kindOf = ({ rendered }: Member) => qualifiedKindOf(rendered.reference);

function clusterOf(member: Member): string | undefined {
  const { reference, object } = member.rendered;
  const name = kindOf(member) === KAFKA ? reference.name : textAt(object, ['metadata', 'labels', 'strimzi.io/cluster']);
  return name && `${reference.namespace}/${name}`;
}

const inherits = ({ rendered }: Member) => !mappingAt(rendered.object, ['spec', 'template']);
const brokersOf = ({ rendered }: Member) => mappingAt(rendered.object, ['spec', 'kafka']);
const placesBrokers = (kafka: Member) => mappingAt(brokersOf(kafka), ['template', 'pod']) !== undefined;

/**
 * Strimzi's brokers are placed by their node pool's template, or by the Kafka's where the pool has none. This keeps
 * only the workload whose template decides.
 */
export function settleNodePools(members: Member[]): Member[] {
  const ofKind = (kind: string) =>
    groupBy(
      members.filter((member) => kindOf(member) === kind),
      clusterOf,
    );
  const [kafkas, pools] = [ofKind(KAFKA), ofKind(POOL)];

  const kafkaDecides = (kafka: Member) => {
    const own = pools.get(clusterOf(kafka));
    if (own) return placesBrokers(kafka) && own.some(inherits);
    return placesBrokers(kafka) || valueAt(brokersOf(kafka), ['replicas']) !== undefined;
  };
  const poolDecides = (pool: Member) => {
    const [kafka] = kafkas.get(clusterOf(pool)) ?? [];
    return !inherits(pool) || (kafka ? !placesBrokers(kafka) : clusterOf(pool) === undefined);
  };

  return members.map((member) => {
    if (kindOf(member) === POOL && !poolDecides(member)) return { ...member, workloads: [] };
    if (kindOf(member) !== KAFKA || kafkaDecides(member)) return member;
    return { ...member, workloads: member.workloads.filter(({ part }) => part !== 'kafka') };
  });
}
