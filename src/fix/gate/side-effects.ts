// Finds what a change does to a render besides what it is meant to do.
import { isDeepStrictEqual } from 'node:util';
import { uniqBy } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import { objectsOf, type RenderedRelease } from '../../model/analysis.ts';
import { objectName, type RenderedObject, wholeObject } from '../../model/object.ts';
import { fieldNamed, PLACEMENT_FIELDS } from '../../model/placement-fields.ts';
import { type PairedObjects, pairObjects } from '../../analysis/identity.ts';
import { render } from '../../render/render.ts';
import { entriesOf, getOrSet, type KeyPath, memoizeWeakly, valueAt } from '../../support/data.ts';
import { dotted, startsWithKeys } from '../../support/keys.ts';
import type { Intent } from '../proposals/types.ts';

interface Difference {
  path: KeyPath;
  before: unknown;
  after: unknown;
}

/** The scalars that differ. Null, an empty collection and no key at all count as the same. */
function differences(before: unknown, after: unknown, path: KeyPath = []): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  if ([before, after].some((value) => value !== undefined && typeof value !== 'object'))
    return [{ path, before, after }];
  const keys = [before, after].flatMap(entriesOf).map(([key]) => key);
  return [...new Set(keys)].flatMap((key) =>
    differences(valueAt(before, [key]), valueAt(after, [key]), [...path, key]),
  );
}

function differencesOf(before: RenderedObject, after: RenderedObject): Difference[] {
  return after.text !== before.text ? differences(wholeObject(before), wholeObject(after)) : [];
}

/** A checksum of the values follows any change to them. In a name or a label it is often cut short. */
function isChecksum({ path, before, after }: Difference): boolean {
  const checksum = path.includes('metadata') ? /[\da-f]{5,}/g : /[\da-f]{32,}/g;
  const [old, next] = [before, after].map((value) => String(value).replace(checksum, '#'));
  return old === next && path.at(-1) !== 'image';
}

function isIntended({ path, before, after }: Difference, { fields, taints }: Intent): boolean {
  const keys = path.filter((key) => typeof key === 'string');
  const named = keys.map((key) => fieldNamed(key, PLACEMENT_FIELDS) ?? key);
  const holds = (all: string[], field: string[]) => all.some((_, start) => startsWithKeys(all.slice(start), field));
  if (fields.some((field) => holds(keys, field) || holds(named, field))) return true;
  // An operator is handed the tolerations as text, for the pods that it creates.
  const count = (value: unknown, taint: string) => String(value).split(taint).length;
  return taints.some((taint) => count(after, taint) > count(before, taint));
}

/** A selector's label that goes back to what the previous version had must go back on the pods and the Service too. */
function restoredValues({ previous }: RenderedRelease, counterparts: PairedObjects, intent: Intent) {
  const goesBack = (object: RenderedObject, { path, after }: Difference) => {
    const twin = previous?.twins.get(object);
    return twin !== undefined && valueAt(wholeObject(twin), path) === after;
  };
  const meant = [...(previous ? counterparts : [])].flatMap(([before, after]) =>
    differencesOf(before, after).filter((own) => isIntended(own, intent) && goesBack(before, own)),
  );
  return (object: RenderedObject, own: Difference) =>
    meant.some(({ before, after }) => before === own.before && after === own.after) && goesBack(object, own);
}

const secondRenders = new WeakMap<RenderedRelease, Promise<RenderedObject[]>>();

/** The fields that are random or hold the time, for as long as the source is open. No fix makes one steady. */
const unsteadyFields = memoizeWeakly<Context['copies'], Set<string>>(() => new Set());

/** For each object in which another field than the intended ones differs, a reason that names that field. */
export async function sideEffectsOf(
  rendering: RenderedRelease,
  counterparts: PairedObjects,
  intent: Intent,
  context: Context,
): Promise<Map<RenderedObject, string>> {
  const { release, target } = rendering;
  const restored = restoredValues(rendering, counterparts, intent);
  const unsteady = unsteadyFields(context.copies);
  const idOf = ({ reference }: RenderedObject, path: KeyPath) => JSON.stringify([release.scenario, reference, path]);
  const unmeant = [...counterparts].flatMap(([object, after]) =>
    differencesOf(object, after)
      .filter((own) => !isIntended(own, intent) && !isChecksum(own) && !restored(object, own))
      .map(({ path }) => ({ object, path })),
  );
  const unexplained = () => unmeant.filter(({ object, path }) => !unsteady.has(idOf(object, path)));

  if (release.kind === 'chart' && unexplained().length > 0) {
    // The unchanged release once more shows which fields differ by themselves.
    const again = await getOrSet(secondRenders, rendering, () =>
      render(release, target, { ...context, renders: undefined }),
    );
    for (const [object, twin] of pairObjects(objectsOf(rendering), again))
      for (const { path } of differencesOf(object, twin)) unsteady.add(idOf(object, path));
  }
  return new Map(
    uniqBy(unexplained(), ({ object }) => object).map(({ object, path }) => [
      object,
      `the change would also alter ${dotted(path)} of ${objectName(object.reference)}`,
    ]),
  );
}
