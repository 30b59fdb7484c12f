// What the rules are told of a release's disruption budgets.
import type { RenderedRelease } from '../../model/analysis.ts';
import type { Neighbours } from '../../model/cluster-input.ts';
import { mappingAt, qualifiedKindOf } from '../../model/fields.ts';
import type { ReleaseInput, Resident, WorkloadSummary } from '../../model/policy-input.ts';
import type { Release } from '../../model/release.ts';
import type { Resource } from '../../model/workload.ts';
import { scalingKey, scalingsOf } from '../workloads/replicas.ts';

const REPLICAS = /^(?:replicas|minReplicas|minReplicaCount)$/;

export const hasUnknownReplicas = (resources: Resource[]) =>
  resources.some(({ rendered }) => rendered.unknown?.some((path) => REPLICAS.test(String(path.at(-1)))));

/** The workloads that an autoscaler in another file gives more pods. That file may be another cluster's, so it takes none away. */
function scaledUp(workloads: WorkloadSummary[], release: Release): Resident[] {
  const autoscalers = release.kind === 'manifest' ? (release.autoscalers ?? []) : [];
  const scalings = autoscalers.map((own) => scalingsOf([own]));
  return workloads.flatMap((workload) => {
    const least = Math.max(0, ...scalings.map((own) => own.get(scalingKey(workload))?.least ?? 0));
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
