// The releases' footprints, as they are once all of them are on one cluster.
import type { Member } from '../../model/cluster.ts';
import type { Resident } from '../../model/policy-input.ts';
import { scalingKey } from '../workloads/replicas.ts';
import { objectKey } from './footprint.ts';

/** Counts objects rather than pods, so it does not follow the replicas. */
const OBJECT_COUNT = /^count\/(?!pods$|persistentvolumeclaims$)/;

/** Keeps the first of the items that have one key, over all the lists that it is given. */
function firstOnly<Item>(keyOf: (item: Item) => string): (items: Item[]) => Item[] {
  const seen = new Set<string>();
  return (items) => items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** An object that two releases apply exists once, and an autoscaler scales a workload of any release. */
export function settle(members: Member[]): { members: Member[]; rescaled: Set<Resident> } {
  const scalings = new Map(members.flatMap((member) => Object.entries(member.scalings)));
  const workloadsOnce = firstOnly<Resident>(objectKey);
  const budgetsOnce = firstOnly<Member['disruptionBudgets'][number]>(objectKey);
  const chargesOnce = firstOnly<Member['charges'][number]>((own) => objectKey(own.object) + own.quota + own.resource);
  const rescaled = new Set<Resident>();

  const settled = members.map((member): Member => {
    const factors = new Map<string, { factor: number; unsure?: boolean }>();
    const workloads = workloadsOnce(member.workloads).map((workload) => {
      const scaling = scalings.get(scalingKey(workload));
      if (!scaling || !workload.replicas) return workload;
      const scaled = { ...workload, replicas: scaling.least, unsure: workload.unsure ?? scaling.unsure };
      factors.set(objectKey(workload), { factor: scaling.least / workload.replicas, unsure: scaled.unsure });
      rescaled.add(scaled);
      return scaled;
    });
    const charges = chargesOnce(member.charges).map((charge) => {
      const scaling = OBJECT_COUNT.test(charge.resource) ? undefined : factors.get(objectKey(charge.object));
      return scaling ? { ...charge, held: Math.round(charge.held * scaling.factor), unsure: scaling.unsure } : charge;
    });
    return { ...member, workloads, charges, disruptionBudgets: budgetsOnce(member.disruptionBudgets) };
  });
  return { members: settled, rescaled };
}
