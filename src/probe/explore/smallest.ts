// A batch turns many switches on. A finding is reported with those that it needs.
import { memoize } from 'es-toolkit';
import { violationId } from '../../analysis/explored.ts';
import type { Violation, RenderedChart } from '../../model/analysis.ts';
import type { ChartRelease } from '../../model/release.ts';
import { distinct } from '../../support/data.ts';
import { withHistory } from '../upgrade/history.ts';
import { type ValueChange, allAtOnce } from './changes.ts';
import type { RenderedInstall } from './search.ts';
import { didRender, inWaves, type Trials } from './trials.ts';

interface Narrowing {
  violation: Violation;
  /** Plans to try alone. */
  singles: ValueChange[][];
  /** Plans that show it together, and how many of them are known to be needed. */
  together: ValueChange[][];
  needed: number;
}

/** For each violation, the fewest of its batch's changes that were seen to show it. */
export async function smallestChanges(
  found: [Violation, RenderedInstall][],
  release: ChartRelease,
  trials: Trials,
  evaluate: (rendering: RenderedChart) => Violation[],
): Promise<Map<Violation, ValueChange[]>> {
  const smallest = new Map(found.map(([violation, { changes }]) => [violation, changes]));
  const idsIn = memoize((rendering: RenderedChart) => new Set(evaluate(rendering).map(violationId)));

  const first = found.map(([violation, { plans }]): Narrowing => {
    const changesOf = (own: typeof plans) =>
      distinct(own.map(({ changes }) => changes)).sort((a, b) => a.length - b.length);
    const inTemplate = plans.filter(({ goal }) => goal.template?.id === violation.resource?.rendered.template);
    // A mere notice is not worth the renders that it takes to leave out one plan after another.
    const together =
      violation.level === 'notice' || violation.rule === 'image-unverified' ? [] : changesOf(plans).reverse();
    const singles = changesOf(inTemplate).slice(0, together.length > 0 ? undefined : 1);
    return { violation, singles, together, needed: 0 };
  });

  await inWaves(first, async (step) => {
    const { violation, together, needed } = step;
    const [single, ...singles] = step.singles;
    const fewer = together.toSpliced(needed, 1);
    if (!single && (needed >= together.length || fewer.length === 0)) return [];
    const changes = single ?? allAtOnce(fewer.flat()) ?? [];
    const profiles = violation.rendering?.profiles;
    const trial = profiles && (await trials.render({ release, changes, profiles }));
    if (!trial) return [];
    const isOfUpgrade = violation.acrossVersions ?? violation.foresees;
    const shows =
      didRender(trial) &&
      idsIn(isOfUpgrade ? await withHistory(trial, trials.context) : trial).has(violationId(violation));
    if (shows) smallest.set(violation, changes);
    if (single) return shows ? [] : [{ ...step, singles }];
    return [shows ? { ...step, together: fewer } : { ...step, needed: needed + 1 }];
  });
  return smallest;
}
