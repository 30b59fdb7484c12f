// Builders of the look-up tables in `data.release`.
import { annotationsOf, isKeptByHelm, qualifiedKindOf } from '../../model/fields.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { Timing } from '../../model/release-data.ts';
import type { Resource } from '../../model/workload.ts';
import { groupBy, type Mapping } from '../../support/data.ts';

type Describe<Entry> = (object: Mapping, resource: Resource) => Entry;

/** The kinds that a pod cannot start without. */
export const NEEDED_KINDS = new Set(['ServiceAccount', 'ConfigMap', 'Secret', 'PersistentVolumeClaim', 'Service']);

export const tableKeyOf = ({ reference }: RenderedObject) =>
  `${reference.kind}/${reference.namespace}/${reference.name}`;

export const flags = (names: string[]) => Object.fromEntries(names.map((name) => [name, true]));

/** Gives the resources of a qualified kind. */
export function byKind(resources: Resource[]): (kind: string) => Resource[] {
  const kinds = groupBy(resources, ({ rendered }) => qualifiedKindOf(rendered.reference));
  return (kind) => kinds.get(kind) ?? [];
}

export function grouped<Item, Entry>(
  items: Item[],
  keyOf: (item: Item) => string,
  describe: (items: Item[]) => Entry,
): Record<string, Entry> {
  return Object.fromEntries([...groupBy(items, keyOf)].map(([key, group]) => [key, describe(group)]));
}

export function byName<Entry>(resources: Resource[], describe: Describe<Entry>): Record<string, Entry> {
  return Object.fromEntries(
    resources.map((resource) => [resource.rendered.reference.name, describe(wholeObject(resource.rendered), resource)]),
  );
}

/** namespace → name → entry. */
export function byNamespace<Entry>(resources: Resource[], describe: Describe<Entry>) {
  return grouped(
    resources,
    ({ rendered }) => rendered.reference.namespace,
    (neighbours) => byName(neighbours, describe),
  );
}

export function timingOf({ hook, rendered }: Resource): Timing {
  const annotations = annotationsOf(rendered.object);
  // A quota holds for later pods too, whenever it came.
  const isInWave = rendered.synced && !/^(?:ResourceQuota|LimitRange)$/.test(rendered.reference.kind);
  return {
    hook,
    wave: isInWave ? Math.trunc(Number(annotations['argocd.argoproj.io/sync-wave'])) || 0 : undefined,
    // Argo CD deletes such a hook only when the whole sync has ended.
    transient: hook && !hook.argo && annotations['helm.sh/hook-delete-policy']?.includes('hook-succeeded'),
    kept: isKeptByHelm(rendered.object) || undefined,
  };
}
