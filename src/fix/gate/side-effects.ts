// Finds what a change does to a render besides what it is meant to do.
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../analysis/context.ts';
import { objectsOf, type RenderedRelease } from '../../model/analysis.ts';
import { objectName, type RenderedObject, wholeObject } from '../../model/object.ts';
import { fieldNamed, PLACEMENT_FIELDS } from '../../model/placement-fields.ts';
import { type Counterparts, pairObjects } from '../../analysis/identity.ts';
import { render } from '../../render/render.ts';
import { entriesOf, getOrSet, type KeyPath, valueAt } from '../../support/data.ts';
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

function differencesOf(before: RenderedObject, after: RenderedObject | undefined): Difference[] {
  return after && after.text !== before.text ? differences(wholeObject(before), wholeObject(after)) : [];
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
function restoredValues({ previous }: RenderedRelease, counterparts: Counterparts, intent: Intent) {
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

const secondRenders = new WeakMap<RenderedRelease, Promise<Counterparts>>();

/** The unchanged release once more, which shows the fields that are random or hold the time. */
function renderAgain(rendering: RenderedRelease, context: Context): Promise<Counterparts> {
  return getOrSet(secondRenders, rendering, async () => {
    const objects = await render(rendering.release, rendering.target, { ...context, renders: undefined });
    return pairObjects(objectsOf(rendering), objects);
  });
}

/** For each object in which another field than the intended ones differs, a reason that names that field. */
export async function sideEffectsOf(
  rendering: RenderedRelease,
  counterparts: Counterparts,
  intent: Intent,
  context: Context,
): Promise<Map<RenderedObject, string>> {
  const reasons = new Map<RenderedObject, string>();
  const restored = restoredValues(rendering, counterparts, intent);
  for (const [before, after] of counterparts) {
    const others = differencesOf(before, after).filter(
      (own) => !isIntended(own, intent) && !isChecksum(own) && !restored(before, own),
    );
    if (others.length === 0) continue;
    const again = rendering.release.kind === 'chart' ? await renderAgain(rendering, context) : undefined;
    const unsteady = new Set(differencesOf(before, again?.get(before)).map(({ path }) => dotted(path)));
    const field = others.map(({ path }) => dotted(path)).find((path) => !unsteady.has(path));
    if (field !== undefined)
      reasons.set(before, `the change would also alter ${field} of ${objectName(before.reference)}`);
  }
  return reasons;
}
