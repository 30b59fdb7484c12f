import { isDeepStrictEqual } from 'node:util';
import { wholeObject } from '../../model/object.ts';
import type { KustomizationRelease } from '../../model/release.ts';
import { readHistories, type ResourceHistory } from '../../render/kustomize/history.ts';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { shapeSetter } from '../../render/kustomize/setters.ts';
import { groupBy, type KeyPath, type Mapping } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { isScalar } from '../../support/keys.ts';
import { renderedField } from './field.ts';
import type { Located, Target } from './types.ts';

function nearestInResource({ resource }: ResourceHistory, object: Mapping, path: KeyPath): Place | undefined {
  for (let depth = path.length; depth > 0; depth--) {
    const statement = shapeSetter(resource)(object, path.slice(0, depth));
    if (statement && !isScalar(statement.value)) return statement.at.place();
  }
  return resource.place();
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
  const nearest = () => nearestInResource(history, object, path);
  if (!change) return { place: original && isBuilt(original) ? original.at.place() : nearest() };
  const applied = nearest();
  return { place: change.at.place(), related: applied && [{ ...applied, message: 'applied to this' }] };
}

/** Objects from generators, remote bases and renaming patches get the kustomization, without a line. */
export function kustomizationLocator({ folder, files }: KustomizationRelease): (target: Target) => Located {
  const file = kustomizationIn(folder);
  const histories = groupBy(readHistories(folder, files), ({ kind, names }) => `${kind}/${names.at(-1)}`);
  return (target) => {
    const { kind, name, namespace } = target.rendered.reference;
    const namesakes = histories.get(`${kind}/${name}`) ?? [];
    const [history, rival] = namesakes.length > 1 ? namesakes.filter((own) => own.namespace === namespace) : namesakes;
    return history && !rival ? locateField(history, target) : { place: file ? { file } : undefined };
  };
}
