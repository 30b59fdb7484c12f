import { isDeepStrictEqual } from 'node:util';
import type { OpenSource } from '../../model/source.ts';
import { readHistories, type ResourceHistory } from '../../render/kustomize/history.ts';
import { kustomizationIn } from '../../render/kustomize/references.ts';
import { shapeSetter } from '../../render/kustomize/setters.ts';
import { wholeObject } from '../../render/objects/read.ts';
import { groupBy, type KeyPath, type Mapping } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { isScalar, renderedField } from './field.ts';
import type { Located, Target } from './types.ts';

function nearestInResource({ resource }: ResourceHistory, object: Mapping, path: KeyPath): Place {
  for (let depth = path.length; depth > 0; depth--) {
    const statement = shapeSetter(resource)(object, path.slice(0, depth));
    if (statement && !isScalar(statement.value)) return statement.place();
  }
  return resource.placeOf([]);
}

/** The last change that gave the field the value that was built; else the resource. */
function locateField(history: ResourceHistory, target: Target): Located {
  const object = wholeObject(target.rendered);
  const { path, value } = renderedField(target);
  const original = shapeSetter(history.resource)(object, path);
  const changes = history.changes.toReversed().flatMap((setter) => setter(object, path) ?? []);
  const isBuilt = (statement?: { value: unknown }) => isDeepStrictEqual(statement?.value, value);
  // A list or mapping that several of them add to is the resource's, if it has it.
  const change = changes.find(isBuilt) ?? (original || isScalar(value) ? undefined : changes[0]);
  if (change)
    return {
      place: change.place(),
      related: [{ ...nearestInResource(history, object, path), message: 'applied to this' }],
    };
  return { place: original && isBuilt(original) ? original.place() : nearestInResource(history, object, path) };
}

/** Objects from generators, remote bases and renaming patches get the kustomization, without a line. */
export function kustomizationLocator(source: OpenSource): (target: Target) => Located {
  const file = kustomizationIn(source.path);
  const histories = groupBy(readHistories(source.path, source.root), ({ kind, names }) => `${kind}/${names.at(-1)}`);
  return (target) => {
    const { kind, name, namespace } = target.rendered.reference;
    const namesakes = histories.get(`${kind}/${name}`) ?? [];
    const [history, rival] = namesakes.length > 1 ? namesakes.filter((own) => own.namespace === namespace) : namesakes;
    return history && !rival ? locateField(history, target) : { place: file ? { file } : undefined };
  };
}
