import { type Leaf, leavesOf } from '../chart/keys.ts';
import { findTemplate } from '../chart/tree.ts';
import { wholeObject } from '../source/objects.ts';
import type { RenderedObject } from '../source/types.ts';
import { type Mapping, memoize, unique, valueAt } from '../support/data.ts';
import { collectionFeed, couldHold, scalarsToTrace } from './collections.ts';
import { isScalar, lineIndexAt, renderedField } from './field.ts';
import { landedIn, plant, type Sentinel, sentinelRegistry } from './sentinels.ts';
import { isVisible, recalls, suspectsIn } from './suspects.ts';
import type { Feed, Specimen, Target } from './types.ts';

/** Which values wrote this rendered scalar? */
interface Question {
  rendered: RenderedObject;
  scalar: Leaf;
  suspects: Sentinel[];
  proven: Sentinel[];
}

/** How often a batch that Helm refuses, or that changes the field itself, is split in two. */
const MAX_SPLITS = 4;

function isWhole({ value, offset }: Sentinel, scalar: Leaf): boolean {
  return String(value) === String(scalar.value) && (offset === undefined || offset === String(value).length);
}

function feedOf(sentinel: Sentinel, scalar: Leaf): Feed {
  const { path: valuePath, value, offset } = sentinel;
  const feed: Feed = { path: scalar.path, valuePath, how: isWhole(sentinel, scalar) ? 'whole' : 'part' };
  return String(value).includes('\n') ? { ...feed, lineInValue: lineIndexAt(String(value), offset ?? 0) } : feed;
}

/** Parts the suspects whose names fit their fields from the rest, which are likelier to have spoilt the batch. */
function split(batch: Sentinel[], questions: Question[]): Sentinel[][] {
  const fits = ({ scalar, suspects }: Question) =>
    suspects.filter(({ path }) => scalar.path.slice(-2).some((key) => recalls(path, key)));
  const likely = new Set(questions.flatMap(fits));
  const byName = [true, false].map((side) => batch.filter((sentinel) => likely.has(sentinel) === side));
  if (byName.every((part) => part.length > 0)) return byName;
  return [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
}

/** Fills in `proven`, with one render if all goes well. */
async function answer(questions: Question[], merged: Mapping, probe: Specimen['probe']) {
  const attempt = async (asked: Question[], offered: Sentinel[], splitsLeft: number): Promise<void> => {
    const open = asked.filter(({ proven, scalar }) => !proven.some((sentinel) => isWhole(sentinel, scalar)));
    const wanted = new Set(open.flatMap(({ suspects }) => suspects));
    const batch = new Set(offered.filter((sentinel) => wanted.has(sentinel)));
    if (batch.size === 0) return;
    const counterparts = await probe({ values: plant(merged, [...batch]) });
    const spoilt: Question[] = [];
    for (const question of open) {
      const { rendered, scalar, suspects } = question;
      const counterpart = counterparts?.get(rendered);
      const probed = counterpart && valueAt(wholeObject(counterpart), scalar.path);
      const planted = suspects.filter((sentinel) => batch.has(sentinel));
      const landed = isScalar(probed) ? landedIn(String(probed), String(scalar.value), planted) : undefined;
      if (landed) question.proven.push(...landed);
      else if (planted.length > 0) spoilt.push(question);
    }
    if (splitsLeft === 0 || batch.size === 1) return;
    for (const part of split([...batch], spoilt)) await attempt(spoilt, part, splitsLeft - 1);
  };
  await attempt(questions, unique(questions.flatMap(({ suspects }) => suspects)), MAX_SPLITS);
}

/** For each target, the values that a render proves to feed it and the scalars below it. */
export async function traceValues({ tree, values, probe }: Specimen, targets: Target[]): Promise<Map<Target, Feed[]>> {
  const { merged } = values();
  const leaves = leavesOf(merged);
  const sentinelFor = sentinelRegistry();
  // Many workloads share a scalar, and only its last keys bear on who is suspected.
  const suspectsByKey = memoize((key: string) => {
    const scalar = JSON.parse(key) as Leaf;
    return leaves.flatMap((leaf) => suspectsIn(leaf, scalar));
  });
  const questionsOf = (target: Target): Question[] => {
    const field = renderedField(target);
    const { scope } = findTemplate(tree, target.rendered.template).chart;
    const { scalars, onlyAsWhole } = scalarsToTrace(field);
    return scalars.map((scalar) => {
      const suspects = suspectsByKey(JSON.stringify({ path: scalar.path.slice(-2), value: scalar.value }))
        .filter(({ path }) => isVisible(path, scope))
        .filter(({ path }) => !onlyAsWhole || couldHold(field, scalar.path, path, merged));
      return { rendered: target.rendered, scalar, suspects: suspects.map(sentinelFor), proven: [] };
    });
  };

  const questions = new Map(targets.map((target) => [target, questionsOf(target)]));
  await answer([...questions.values()].flat(), merged, probe);
  return new Map(
    [...questions].map(([target, own]) => {
      const feeds = own.flatMap(({ proven, scalar }) => proven.map((sentinel) => feedOf(sentinel, scalar)));
      const whole = collectionFeed(renderedField(target), feeds, merged);
      return [target, whole ? [whole, ...feeds] : feeds];
    }),
  );
}
