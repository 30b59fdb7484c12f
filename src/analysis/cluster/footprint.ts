import { omit, pick } from 'es-toolkit';
import { type Collected, type Detected, objectsOf, type RenderedRelease } from '../../model/analysis.ts';
import type { Footprint } from '../../model/cluster.ts';
import type { Alone } from '../../model/cluster-input.ts';
import type { Charge, ReleaseInput, WorkloadSummary } from '../../model/policy-input.ts';
import type { Workload } from '../../model/workload.ts';
import { hasUnknownReplicas } from '../facts/budgets.ts';
import { unknownsOf } from '../facts/unknown.ts';
import { scalingKey, scalingsOf } from '../workloads/replicas.ts';

const ALONE: Record<string, Alone> = { 'no-headroom': 'fragile', 'release-does-not-fit': 'overfull' };

export const NEIGHBOUR_FIELDS = [
  ...(['apiVersion', 'kind', 'namespace', 'name', 'part', 'controller', 'replicas', 'path', 'labels'] as const),
  ...(['placement', 'partial'] as const),
];

export const objectKey = ({ kind, namespace, name, part }: Charge['object']) =>
  JSON.stringify([kind, namespace, name, part]);

const isResident = ({ hook, controller }: WorkloadSummary) => !hook && controller !== 'job';

/** Overprovisioning: pods that run nothing, in a class that lets others evict them. */
const isPlaceholder = ({ controller, pod, images }: Workload) =>
  controller === 'replicated' &&
  !!pod.spec.priorityClassName &&
  images.length > 0 &&
  images.every(({ reference }) => /\/pause(?:[:@]|$)/.test(reference));

interface Judged {
  rendering: RenderedRelease;
  release: ReleaseInput;
  results: Detected[];
}

/** What a render takes of the cluster. It goes by what the rules detect, so no level or ignore changes a sum. */
export function footprintOf(
  profile: string,
  { rendering, release, results }: Judged,
  { lookups }: Collected,
): Footprint {
  const { resources } = rendering;
  const unknownReplicas = hasUnknownReplicas(resources);
  const unsure = new Set(
    resources.flatMap((resource) =>
      unknownReplicas || unknownsOf(rendering, resource, lookups).length > 0 ? resource.workloads.map(objectKey) : [],
    ),
  );
  const doubt = (object: Charge['object']) => unsure.has(objectKey(object)) && { unsure: true };
  const placeholders = new Set(resources.flatMap(({ workloads }) => workloads.filter(isPlaceholder).map(objectKey)));
  // A placeholder is meant to wait once its room is needed. Unmet claims are in the sums, and in no proof.
  const residents = release.workloads
    .filter(isResident)
    .map(({ claims, ...own }) =>
      claims ? { ...own, ...(placeholders.has(objectKey(own)) ? { unmetClaims: claims } : { claims }) } : own,
    );
  const scalings = [...scalingsOf(objectsOf(rendering))].map(
    ([target, { least }]) => [target, { least, ...(unknownReplicas && { unsure: true }) }] as const,
  );
  const alone = Object.entries(ALONE).flatMap(([id, how]) =>
    results.flatMap(({ rule, key }) => (rule === id && key ? [[key, how] as const] : [])),
  );
  return {
    profile,
    workloads: residents.map((own: WorkloadSummary) => ({
      ...pick(own, [...NEIGHBOUR_FIELDS, 'claims', 'unmetClaims']),
      ...doubt(own),
    })),
    charges: release.charges.map((charge) => ({ ...charge, ...doubt(charge.object) })),
    disruptionBudgets: release.disruptionBudgets?.filter((budget) => budget.release === undefined) ?? [],
    scalings: omit(Object.fromEntries(scalings), release.workloads.map(scalingKey)),
    alone: Object.fromEntries(alone),
  };
}
