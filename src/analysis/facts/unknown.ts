// Values that are encrypted, or that only the cluster knows.
import type { Collected, Detected, RenderedRelease } from '../../model/analysis.ts';
import type { Note } from '../../model/api.ts';
import { objectName } from '../../model/object.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import type { Resource } from '../../model/workload.ts';
import { valueAt } from '../../support/data.ts';
import { dotted, leavesOf, startsWithKeys } from '../../support/keys.ts';

/** Whether the field at fault holds such a value. */
export function isAboutUnknown({ resource, path }: Detected): boolean {
  const { object, unknown = [] } = resource?.rendered ?? {};
  return holdsUnknown(valueAt(object, path)) || unknown.some((field) => startsWithKeys(path, field));
}

const PLACES =
  /^(?:nodeSelector|tolerations|affinity|topologySpreadConstraints|resources|replicas|parallelism|hostPort|(?:node|scheduler|\w+Class)Name)$/;

const unreadValues = ({ release }: RenderedRelease) =>
  (release.controller?.unknownValues ?? []).map((name) => `the values in ${name}`);

/** The fields that bear on where an object's pods run, and that only the cluster knows. */
function unknownFields({ release }: RenderedRelease, resource: Resource, lookups: Collected['lookups']): string[] {
  if (resource.workloads.length === 0) return [];
  const { object, reference, unknown = [] } = resource.rendered;
  const images = release.controller
    ? leavesOf(object).filter(({ path, value }) => path.at(-1) === 'image' && holdsUnknown(value))
    : [];
  const placing = unknown.filter((path) => path.some((key) => PLACES.test(String(key))));
  const fields = [...[...images.map(({ path }) => path), ...placing].map(dotted), ...(lookups.get(resource) ?? [])];
  return fields.map((field) => `${field} of ${objectName(reference)}`);
}

/** All that could move an object's pods, and cannot be read here. */
export function unknownsOf(rendering: RenderedRelease, resource: Resource, lookups: Collected['lookups']): string[] {
  return resource.workloads.length > 0
    ? [...unreadValues(rendering), ...unknownFields(rendering, resource, lookups)]
    : [];
}

/** Says so once for each release. */
export function unknownNotes({ source, renderings, lookups }: Collected): Note[] {
  return renderings.flatMap((rendering) => {
    const unread = [
      ...unreadValues(rendering),
      ...rendering.resources.flatMap((own) => unknownFields(rendering, own, lookups)),
    ];
    const message = `Only the cluster knows these, so they were not checked: ${unread.join(', ')}.`;
    return unread.length > 0 ? { source: source.name, message } : [];
  });
}
