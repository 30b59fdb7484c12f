import { memoize } from 'es-toolkit';
import { labelsAt, listAt, mappingAt, textAt } from '../../model/fields.ts';
import { wholeObject } from '../../model/object.ts';
import type { ImageUse, Resource, Workload } from '../../model/workload.ts';
import { valueAt, type KeyPath, type Mapping } from '../../support/data.ts';
import { containersOf } from './containers.ts';
import type { KindRow } from './kinds.ts';
import { rolloutOf, type Scalings, wantedReplicas } from './replicas.ts';

// A pattern is keys joined by dots, in which `[]` stands for every item of a list: `spec.nodeSets[].count`.

const EVERY = '[]';

const stepsOf = memoize((pattern: string) => pattern.match(/\[\]|[^.[\]]+/g) ?? []);

/** One path for each item of the lists in the pattern. Its other keys need not exist. */
function expand(root: unknown, pattern: string): KeyPath[] {
  return stepsOf(pattern).reduce<KeyPath[]>(
    (paths, step) =>
      paths.flatMap((path) =>
        step === EVERY ? listAt(root, path).map((_, index) => [...path, index]) : [[...path, step]],
      ),
    [[]],
  );
}

/** The pattern's path through the same list items as `place`. */
function beside(place: KeyPath, pattern: string): KeyPath {
  const indexes = place.filter((key) => typeof key === 'number');
  return stepsOf(pattern).map((step) => (step === EVERY ? (indexes.shift() ?? 0) : step));
}

/** Istio's webhook replaces this with the proxy's image. */
export const ISTIO_PLACEHOLDER = 'auto';

function podOf(object: Mapping, row: KindRow, place: KeyPath): Pick<Workload, 'pod' | 'path' | 'fieldPaths'> {
  const path = beside(place, row.podSpec);
  const fields = Object.entries(row.fields ?? {}).map(([field, pattern]) => [field, beside(place, pattern)] as const);
  const spec = row.fields
    ? Object.fromEntries(
        fields.map(([field, at]) => [field, valueAt(object, at)] as const).filter(([, value]) => value != null),
      )
    : (mappingAt(object, path) ?? {});
  const moved = fields.filter(([field, at]) => at.join() !== [...path, field].join());
  const metadata = row.fields
    ? (mappingAt(object, [...path, 'podMetadata']) ?? mappingAt(object, [...path, 'metadata']))
    : mappingAt(object, [...path.slice(0, -1), 'metadata']);
  const pod = { labels: labelsAt(metadata, ['labels']), annotations: labelsAt(metadata, ['annotations']), spec };
  return { pod, path, fieldPaths: Object.fromEntries(moved) };
}

function imagesAt(object: Mapping, places: { name: string; path: KeyPath }[]): ImageUse[] {
  return places.flatMap(({ name, path }) => {
    const reference = textAt(object, path);
    return reference && reference !== ISTIO_PLACEHOLDER ? [{ reference, container: name, path }] : [];
  });
}

function partOf(object: Mapping, row: KindRow, place: KeyPath): string | undefined {
  const items = place.flatMap((key, depth) =>
    typeof key === 'number' ? (textAt(object, [...place.slice(0, depth + 1), 'name']) ?? String(key)) : [],
  );
  return [row.part ?? [], items].flat().join('/') || undefined;
}

/** The workloads that one row finds in an object. */
export function workloadsOf({ rendered, hook }: Omit<Resource, 'workloads'>, row: KindRow, scalings: Scalings) {
  const { reference } = rendered;
  const object = wholeObject(rendered);
  const partial = row.partial ?? row.fields !== undefined;
  const controller = row.controller ?? 'replicated';

  const workloadAt = (place: KeyPath): Workload | undefined => {
    const pod = podOf(object, row, place);
    const part = partOf(object, row, place);
    const count = row.replicas === undefined ? undefined : beside(place, row.replicas);
    const images = imagesAt(object, [
      ...(row.images ?? []).map((pattern) => ({ name: pattern, path: beside(place, pattern) })),
      ...containersOf(pod).map(({ name, path }) => ({ name, path: [...path, 'image'] })),
    ]);
    const wanted = wantedReplicas({ ...reference, controller }, object, count, scalings);
    const rollout = rolloutOf(reference, object);
    const running = { controller, partial, ...wanted, rollout, hook };
    const workload = { ...reference, ...pod, part, ...running, images, spawned: [], downloads: [] };
    return row.adjust ? row.adjust(workload, object, place) : workload;
  };

  // Where `each` lists the parts of one template, the row applies only if that template is there.
  const hasPod = (place: KeyPath) => partial || place.length === 0 || mappingAt(object, beside(place, row.podSpec));
  return expand(object, row.each ?? row.podSpec)
    .filter((place) => mappingAt(object, place) && hasPod(place))
    .flatMap((place) => workloadAt(place) ?? []);
}
