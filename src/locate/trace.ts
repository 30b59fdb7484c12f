import { type Leaf, leavesOf } from '../chart/keys.ts';
import { findTemplate } from '../chart/tree.ts';
import { lineIndexAt } from '../source/documents.ts';
import { memoize } from '../support/data.ts';
import { collectionFeed, couldHold, scalarsToTrace } from './collections.ts';
import { renderedField } from './field.ts';
import { answer, type Question } from './questions.ts';
import { type Sentinel, sentinelRegistry } from './sentinels.ts';
import { isVisible, suspectsIn } from './suspects.ts';
import type { Feed, Specimen, Target } from './types.ts';

function isWhole({ value, offset }: Sentinel, scalar: Leaf): boolean {
  return String(value) === String(scalar.value) && (offset === undefined || offset === String(value).length);
}

function feedOf(sentinel: Sentinel, scalar: Leaf): Feed {
  const { path: valuePath, value, offset } = sentinel;
  const feed: Feed = { path: scalar.path, valuePath, how: isWhole(sentinel, scalar) ? 'whole' : 'part' };
  return String(value).includes('\n') ? { ...feed, lineInValue: lineIndexAt(String(value), offset ?? 0) } : feed;
}

/** For each target, the values that a render proves to feed it and the scalars below it. */
export async function traceValues(specimen: Specimen, targets: Target[]): Promise<Map<Target, Feed[]>> {
  const { merged } = specimen.values();
  const leaves = leavesOf(merged);
  const sentinelFor = sentinelRegistry();
  // Many workloads share a scalar, and only its last keys bear on who is suspected.
  const suspectsByKey = memoize((key: string) => {
    const scalar = JSON.parse(key) as Leaf;
    return leaves.flatMap((leaf) => suspectsIn(leaf, scalar));
  });
  const questionsOf = (target: Target): Question[] => {
    const field = renderedField(target);
    const { scope } = findTemplate(specimen.tree, target.rendered.template).chart;
    const { scalars, onlyAsWhole } = scalarsToTrace(field);
    return scalars.map((scalar) => {
      const suspects = suspectsByKey(JSON.stringify({ path: scalar.path.slice(-2), value: scalar.value }))
        .filter(({ path }) => isVisible(path, scope))
        .filter(({ path }) => !onlyAsWhole || couldHold(field, scalar.path, path, merged));
      return { rendered: target.rendered, scalar, suspects: suspects.map(sentinelFor), proven: [] };
    });
  };

  const questions = new Map(targets.map((target) => [target, questionsOf(target)]));
  await answer(specimen, [...questions.values()].flat());
  return new Map(
    [...questions].map(([target, own]) => {
      const feeds = own.flatMap(({ proven, scalar }) => proven.map((sentinel) => feedOf(sentinel, scalar)));
      const whole = collectionFeed(renderedField(target), feeds, merged);
      return [target, whole ? [whole, ...feeds] : feeds];
    }),
  );
}
