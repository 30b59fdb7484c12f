// The pods of other releases that a disruption budget may select. The rule does the matching.
import { pick, uniq } from 'es-toolkit';
import type { Member } from '../../model/cluster.ts';
import type { DisruptionBudget, Neighbours } from '../../model/cluster-input.ts';
import { labelsAt } from '../../model/fields.ts';
import type { Resident } from '../../model/policy-input.ts';
import { groupBy } from '../../support/data.ts';
import { NEIGHBOUR_FIELDS } from './footprint.ts';

/** Gives for a budget the workloads that have all of its `matchLabels`. */
function candidateFinder(workloads: Resident[]): (budget: DisruptionBudget) => Resident[] {
  const entries = workloads.flatMap((workload) =>
    [[], ...Object.entries(workload.labels)].map((pair) => ({ key: [workload.namespace, ...pair].join(), workload })),
  );
  const index = groupBy(entries, ({ key }) => key);
  return ({ namespace, spec }) => {
    const wanted = Object.entries(labelsAt(spec, ['selector', 'matchLabels']));
    const lists = [[], ...wanted].map((pair) => index.get([namespace, ...pair].join()) ?? []);
    const shortest = lists.reduce((least, list) => (list.length < least.length ? list : least));
    return shortest
      .map(({ workload }) => workload)
      .filter(({ labels }) => wanted.every(([key, value]) => labels[key] === value));
  };
}

/** For each member whose budgets other releases bear on, what those have. `rescaled` have another's autoscaler. */
export function neighboursOf(members: Member[], rescaled: Set<Resident>): Map<Member, Neighbours> {
  const budgets = members.flatMap((member) => member.disruptionBudgets.map((budget) => ({ member, budget })));
  if (budgets.length === 0) return new Map();
  const candidatesOf = candidateFinder(members.flatMap(({ workloads }) => workloads));
  const selections = budgets.flatMap((own) => candidatesOf(own.budget).map((workload) => ({ ...own, workload })));
  const selecting = groupBy(selections, ({ workload }) => workload);
  const found = [...groupBy(selections, ({ member }) => member)].map(([member, own]) => {
    const selected = uniq(own.map(({ workload }) => workload));
    const ownWorkloads = new Set(member.workloads);
    const others = selected.flatMap((workload) => selecting.get(workload) ?? []).filter((one) => one.member !== member);
    const neighbours: Neighbours = {
      workloads: selected
        .filter((workload) => !ownWorkloads.has(workload) || rescaled.has(workload))
        .map((workload) => pick(workload, [...NEIGHBOUR_FIELDS, 'unsure'])),
      disruptionBudgets: [...groupBy(others, ({ budget }) => budget)].map(([budget, [{ member: other }]]) => ({
        ...budget,
        release: other.source,
      })),
    };
    return [member, neighbours] as const;
  });
  return new Map(found.filter(([, own]) => own.workloads.length + own.disruptionBudgets.length > 0));
}
