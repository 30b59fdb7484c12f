// How much of the charts was looked at.
import { groupBy } from '../support/data.ts';
import { countOf } from '../support/words.ts';
import type { DetailedSource, Outcome } from './types.ts';

/** "9 of 9 workload templates checked, 2 by exploring"; nothing if the run has no chart with one. */
export function coverageLine({ coverage }: Pick<Outcome, 'coverage'>): string | undefined {
  const checked = coverage.filter(({ scenario }) => scenario !== undefined);
  const explored = checked.filter(({ values }) => values).length;
  const partly = checked.filter(({ isWhole }) => !isWhole).length;
  const parts = [
    `${checked.length} of ${countOf(coverage.length, 'workload template')} checked`,
    ...(explored > 0 ? [`${explored} by exploring`] : []),
    ...(partly > 0 ? [`${partly} only in part`] : []),
  ];
  return coverage.length > 0 ? parts.join(', ') : undefined;
}

/** The single pods of a source that were not checked. */
export const podsLeftOut = ({ gaps = [] }: DetailedSource) =>
  gaps.filter(({ state, isWhole }) => state === 'unchecked' && !isWhole);

/** Whether there are pods, and the run looked at none of them. */
export function checkedNoWorkload({ placements, coverage, sources }: Outcome): boolean {
  const hasPods = coverage.length > 0 || sources.some((source) => podsLeftOut(source).length > 0);
  return hasPods && placements.length === 0 && coverage.every(({ scenario }) => scenario === undefined);
}

/** What was not checked, but for what a finding, a failure or a note of the run names already. */
export function leftOutUnsaid({ sources, findings, ignored, failures, notes }: Outcome): string[] {
  const said = groupBy([...findings, ...ignored, ...failures, ...notes], ({ source }) => source);
  return sources.flatMap(({ name, gaps = [] }) =>
    gaps
      .filter(
        ({ state, reason }) =>
          state === 'unchecked' && !said.get(name)?.some(({ message }) => message.includes(reason)),
      )
      .map(({ reason }) => (reason.startsWith(name) ? reason : `${name}: ${reason}`)),
  );
}
