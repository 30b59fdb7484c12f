// Some templates test one value and print another: `if .Values.tolerations` around `.Values.job.tolerations`.
import type { Workload } from '../../model/workload.ts';
import { isEmpty, type Mapping, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import type { PlacementCandidate, PlacementValue } from './types.ts';

function isAbove(other: PlacementCandidate, { path }: PlacementCandidate): boolean {
  return other.path.length < path.length && startsWithKeys(path, other.path.slice(0, -1));
}

/**
 * The values for tolerations that reach the `unreached` once the empty ones above them are set too. Only
 * tolerations, since an enabling value may reach other pods, which a toleration keeps from no node.
 */
export async function enabledPlacementValues(
  unreached: Workload[],
  candidates: PlacementCandidate[],
  merged: Mapping,
  probeTogether: (candidates: PlacementCandidate[]) => Promise<PlacementValue[]>,
): Promise<PlacementValue[]> {
  const tolerations = candidates.filter(({ field }) => field === 'tolerations');
  const enablingValuesOf = (placementValue: PlacementCandidate) =>
    tolerations.filter((other) => isAbove(other, placementValue) && isEmpty(valueAt(merged, other.path)));
  if (unreached.length === 0 || tolerations.every((candidate) => enablingValuesOf(candidate).length === 0)) return [];
  return (await probeTogether(tolerations))
    .filter(({ reaches }) => unreached.some((workload) => reaches.has(workload)))
    .map((placementValue) => ({ ...placementValue, enablingValues: enablingValuesOf(placementValue) }));
}
