// Disruption budgets, and the pods of other releases that they may select. The rule does the matching.
import { pick, uniq } from 'es-toolkit';
import type { RenderedRelease } from '../../model/analysis.ts';
import type { DisruptionBudget, Member, Resident } from '../../model/cluster.ts';
import type { Neighbours } from '../../model/cluster-input.ts';
import { labelsAt, mappingAt, qualifiedKindOf } from '../../model/fields.ts';
import type { ReleaseInput, WorkloadSummary } from '../../model/policy-input.ts';
import type { Release } from '../../model/release.ts';
import type { Resource } from '../../model/workload.ts';
import { groupBy } from '../../support/data.ts';
import { scalingKey, scalingsOf } from '../workloads/replicas.ts';

const REPLICAS = /^(?:replicas|minReplicas|minReplicaCount)$/;

export const hasUnknownReplicas = (resources: Resource[]) =>
  resources.some(({ rendered }) => rendered.unknown?.some((path) => REPLICAS.test(String(path.at(-1)))));

/** The workloads that an autoscaler in another file gives more pods. That file may be another cluster's, so it takes none away. */
function scaledUp(workloads: WorkloadSummary[], release: Release): Resident[] {
  const scalings = (release.kind === 'manifest' ? (release.autoscalers ?? []) : []).flatMap((own) => [
    ...scalingsOf([own]),
  ]);
  return workloads.flatMap((workload) => {
    const least = Math.max(
      0,
      ...scalings.flatMap(([target, own]) => (target === scalingKey(workload) ? own.least : [])),
    );
    return workload.replicas && least > workload.replicas ? { ...workload, replicas: least } : [];
  });
}

/** The release's part of its input. A budget that rests on an unknown value is left out. */
export function budgetInput(
  { release, resources }: Pick<RenderedRelease, 'release' | 'resources'>,
  workloads: WorkloadSummary[],
  neighbours?: Neighbours,
): Pick<ReleaseInput, 'disruptionBudgets' | 'neighbours'> {
  const budgets = resources.filter(
    ({ rendered: { reference, unknown }, hook }) =>
      qualifiedKindOf(reference) === 'PodDisruptionBudget.policy' && !hook && !unknown?.length,
  );
  if (budgets.length === 0) return {};
  const doubt = hasUnknownReplicas(resources) && { unknownReplicas: true };
  const own = budgets.map(({ rendered: { reference, object } }) => ({
    ...reference,
    spec: mappingAt(object, ['spec']) ?? {},
    ...doubt,
  }));
  return {
    disruptionBudgets: [...own, ...(neighbours?.disruptionBudgets ?? [])],
    neighbours: neighbours?.workloads ?? scaledUp(workloads, release),
  };
}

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

const FOR_BUDGETS = [
  ...(['apiVersion', 'kind', 'namespace', 'name', 'part', 'controller', 'replicas', 'path', 'labels'] as const),
  ...(['placement', 'partial', 'unsure'] as const),
];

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
        .map((workload) => pick(workload, FOR_BUDGETS)),
      disruptionBudgets: [...groupBy(others, ({ budget }) => budget)].map(([budget, [{ member: other }]]) => ({
        ...budget,
        release: other.source,
      })),
    };
    return [member, neighbours] as const;
  });
  return new Map(found.filter(([, own]) => own.workloads.length + own.disruptionBudgets.length > 0));
}
