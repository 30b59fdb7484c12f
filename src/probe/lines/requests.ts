import { differenceWith, isEqual, memoize } from 'es-toolkit';
import { violationId } from '../../analysis/explored.ts';
import { isRenderedChart, type RenderedRelease, type Violation } from '../../model/analysis.ts';
import { wholeObject, type RenderedObject } from '../../model/object.ts';
import type { Resource, SpawnedPod, Workload } from '../../model/workload.ts';
import { groupBy, isMapping, valueAt, type KeyPath } from '../../support/data.ts';
import { leavesOf, samePath } from '../../support/keys.ts';
import { remediedPaths, type Target } from './field.ts';

// The image of a pod or sidecar that is created later may stand in another object than the finding's.

function inOperator({ namedBy }: SpawnedPod, resources: Resource[]): Target | undefined {
  if (!namedBy) return undefined;
  const isOperator = ({ kind, name }: Workload) => kind === namedBy.kind && name === namedBy.name;
  const operator = resources.find(({ workloads }) => workloads.some(isOperator));
  return operator && { rendered: operator.rendered, path: namedBy.path };
}

/** The entry that is this image, if there is only one. */
function inConfigMap(image: string, resources: Resource[]): Target | undefined {
  const [entry, rival] = resources.flatMap(({ rendered }) => {
    const data = rendered.reference.kind === 'ConfigMap' && rendered.text.includes(image) && wholeObject(rendered).data;
    const keys = isMapping(data) ? Object.keys(data).filter((key) => data[key] === image) : [];
    return keys.map((key) => ({ rendered, path: ['data', key] }));
  });
  return rival ? undefined : entry;
}

/** The field of an operator or ConfigMap that holds the image, unless the violation's own field does. */
function imageHolderOf({ resource, workload, path, image }: Violation, { resources }: RenderedRelease) {
  const pod = workload?.spawned.find((own) => own.image.reference === image && samePath(own.image.path, path));
  if (!resource || !pod) return undefined;
  const { reference } = pod.image;
  const operator = inOperator(pod, resources);
  const named = operator ?? { rendered: resource.rendered, path };
  const text = valueAt(named.rendered.object, named.path);
  return typeof text === 'string' && text.includes(reference)
    ? operator
    : (inConfigMap(reference, resources) ?? operator);
}

/** What is looked for on a violation's behalf. Violations about one field share its target. */
export interface LocationRequest {
  violation: Violation;
  rendering: RenderedRelease;
  target: Target;
  /** The fields that its remedies change. */
  remedied: Target[];
  /** For a pod or sidecar that is created later, another object's field that holds its image. */
  imageHolder?: Target;
}

/** Checksums of random secrets differ from render to render. */
function identityOf({ text, pathInDocument }: RenderedObject): string {
  return pathInDocument.join() + text.replace(/\b[0-9a-f]{40,}\b/g, '');
}

/** The scalars that a scenario adds to the values of another. Nothing unless it has all of that one's. */
function addedValues(own: RenderedRelease, other: RenderedRelease): string[] | undefined {
  if (!isRenderedChart(own) || !isRenderedChart(other) || own.release.chart !== other.release.chart) return undefined;
  const [mine, theirs] = [own, other].map(({ release }) => release.values().layers.map(({ values }) => values));
  if (differenceWith(theirs ?? [], mine ?? [], isEqual).length > 0) return undefined;
  return leavesOf(differenceWith(mine ?? [], theirs ?? [], isEqual)).map(({ value }) => String(value));
}

/** A violation that a scenario merely inherits lies where it lay without that scenario, which saves finding it again. */
function inheritedFrom(violations: Violation[]): (violation: Violation) => Violation {
  const alike = groupBy(violations, violationId);
  const addedTo = memoize((other: RenderedRelease) => memoize((own: RenderedRelease) => addedValues(own, other)));
  const fieldsOf = (own: Violation) => {
    const object = own.resource && wholeObject(own.resource.rendered);
    return [own.path, ...remediedPaths(own)].map((keys) => ({ keys, value: valueAt(object, keys) }));
  };
  return (own) => {
    const first = alike.get(violationId(own))?.[0];
    if (!first?.rendering || !own.rendering || first.rendering.release === own.rendering.release) return own;
    const added = addedTo(first.rendering)(own.rendering);
    const fields = fieldsOf(own);
    const texts = leavesOf([own.image, fields.map(({ value }) => value)]).map(({ value }) => String(value));
    const mayFeed = (value: string) =>
      texts.some((text) => text === value || (value.length > 1 && text.includes(value)));
    return added && !added.some(mayFeed) && own.image === first.image && isEqual(fields, fieldsOf(first)) ? first : own;
  };
}

/** Profiles with different Kubernetes versions mostly render the same objects, which are then sought in one render. */
export function locationRequestsOf(violations: Violation[]): LocationRequest[] {
  const busiestFirst = [...groupBy(violations, ({ rendering }) => rendering)]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([rendering]) => rendering ?? []);
  const objectsOf = memoize(
    ({ resources }: RenderedRelease) => new Map(resources.map(({ rendered }) => [identityOf(rendered), rendered])),
  );
  const targetsOf = memoize((rendered: RenderedObject) =>
    memoize((path: string): Target => ({ rendered, path: JSON.parse(path) as KeyPath })),
  );

  const originalOf = inheritedFrom(violations);

  return violations.flatMap((violation) => {
    const original = originalOf(violation);
    const { resource, rendering: own, path } = original;
    if (!resource || !own) return [];
    const twinIn = (other: RenderedRelease) => {
      if (other === own) return resource.rendered;
      return other.release === own.release ? objectsOf(other).get(identityOf(resource.rendered)) : undefined;
    };
    const rendering = busiestFirst.find(twinIn) ?? own;
    const targetAt = (keys: KeyPath) => targetsOf(twinIn(rendering) ?? resource.rendered)(JSON.stringify(keys));
    const remedied = remediedPaths(original).map(targetAt);
    const named = imageHolderOf(original, rendering);
    const imageHolder = named && targetsOf(named.rendered)(JSON.stringify(named.path));
    return { violation, rendering, target: targetAt(path), remedied, imageHolder };
  });
}
