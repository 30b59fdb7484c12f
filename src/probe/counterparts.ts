import type { RenderedObject } from '../model/object.ts';
import { groupBy } from '../support/data.ts';

/** For each object of the original render, what became of it. */
export type Counterparts = Map<RenderedObject, RenderedObject>;

/** Pairs objects of one template and kind by name; where names are random or changed, by their order. */
export function pairObjects(originals: RenderedObject[], changed: RenderedObject[]): Counterparts {
  const origin = ({ template, reference }: RenderedObject) => `${template} ${reference.kind}`;
  const name = ({ reference }: RenderedObject) => `${reference.namespace}/${reference.name}`;
  const pairs: Counterparts = new Map();
  const changedByOrigin = groupBy(changed, origin);
  for (const [key, before] of groupBy(originals, origin)) {
    const after: RenderedObject[] = changedByOrigin.get(key) ?? [];
    const byName: Map<string, RenderedObject[]> = groupBy(after, name);
    const namesakes = before.map((object) => byName.get(name(object))?.shift());
    const claimed = new Set(namesakes);
    const spare = after.length === before.length ? after.filter((object) => !claimed.has(object)) : [];
    before.forEach((object, index) => {
      const counterpart = namesakes[index] ?? spare.shift();
      if (counterpart) pairs.set(object, counterpart);
    });
  }
  return pairs;
}
