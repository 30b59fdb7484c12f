// Some templates test one value and print another: `if .Values.tolerations` around `.Values.job.tolerations`.
import { startsWithKeys } from '../../chart/keys.ts';
import { type Mapping, valueAt } from '../../support/data.ts';
import type { Workload } from '../../workload/types.ts';
import type { Candidate, Knob } from '../types.ts';
import { isEmpty } from './fields.ts';

function isAbove(other: Candidate, { path }: Candidate): boolean {
  return other.path.length < path.length && startsWithKeys(path, other.path.slice(0, -1));
}

/**
 * The values for tolerations that reach the `unreached` once the empty ones above them are set too. Only
 * tolerations, since a gate may reach other pods, which a toleration keeps from no node.
 */
export async function gatedKnobs(
  unreached: Workload[],
  candidates: Candidate[],
  merged: Mapping,
  probeTogether: (candidates: Candidate[]) => Promise<Knob[]>,
): Promise<Knob[]> {
  const tolerations = candidates.filter(({ field }) => field === 'tolerations');
  const gatesOf = (knob: Candidate) =>
    tolerations.filter((other) => isAbove(other, knob) && isEmpty(valueAt(merged, other.path)));
  if (unreached.length === 0 || tolerations.every((candidate) => gatesOf(candidate).length === 0)) return [];
  return (await probeTogether(tolerations))
    .filter(({ reaches }) => unreached.some((workload) => reaches.has(workload)))
    .map((knob) => ({ ...knob, gates: gatesOf(knob) }));
}
