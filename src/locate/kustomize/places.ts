import { isDeepStrictEqual } from 'node:util';
import type { Place } from '../../chart/types.ts';
import { kustomizationIn } from '../../source/kustomize/references.ts';
import { wholeObject } from '../../source/objects.ts';
import type { OpenSource } from '../../source/types.ts';
import { groupBy, type KeyPath, type Mapping } from '../../support/data.ts';
import { isScalar, renderedField } from '../field.ts';
import type { Located, Target } from '../types.ts';
import { type Lineage, readLineages } from './lineage.ts';
import { shapeWriter } from './writers.ts';

function nearestInResource({ resource }: Lineage, object: Mapping, path: KeyPath): Place {
  for (let depth = path.length; depth > 0; depth--) {
    const statement = shapeWriter(resource)(object, path.slice(0, depth));
    if (statement && !isScalar(statement.value)) return statement.place();
  }
  return resource.placeOf([]);
}

/** The last change that gave the field the value that was built; else the resource. */
function locateField(lineage: Lineage, target: Target): Located {
  const object = wholeObject(target.rendered);
  const { path, value } = renderedField(target);
  const original = shapeWriter(lineage.resource)(object, path);
  const changes = lineage.changes.toReversed().flatMap((writer) => writer(object, path) ?? []);
  const isBuilt = (statement?: { value: unknown }) => isDeepStrictEqual(statement?.value, value);
  // A list or mapping that several of them add to is the resource's, if it has it.
  const change = changes.find(isBuilt) ?? (original || isScalar(value) ? undefined : changes[0]);
  if (change)
    return {
      place: change.place(),
      related: [{ ...nearestInResource(lineage, object, path), message: 'applied to this' }],
    };
  return { place: original && isBuilt(original) ? original.place() : nearestInResource(lineage, object, path) };
}

/** Objects from generators, remote bases and renaming patches get the kustomization, without a line. */
export function kustomizationLocator(source: OpenSource): (target: Target) => Located {
  const file = kustomizationIn(source.path);
  const lineages = groupBy(readLineages(source.path, source.root), ({ kind, names }) => `${kind}/${names.at(-1)}`);
  return (target) => {
    const { kind, name, namespace } = target.rendered.reference;
    const namesakes = lineages.get(`${kind}/${name}`) ?? [];
    const [lineage, rival] = namesakes.length > 1 ? namesakes.filter((own) => own.namespace === namespace) : namesakes;
    return lineage && !rival ? locateField(lineage, target) : { place: file ? { file } : undefined };
  };
}
