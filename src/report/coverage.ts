// How much of the charts was looked at.
import { groupBy } from '../support/data.ts';
import { countOf } from '../support/words.ts';
import type { Outcome } from './types.ts';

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

/** Whether there are pods, and the run looked at none of them. */
export function checkedNoWorkload({ placements, coverage, leftOut }: Outcome): boolean {
  const hasPods = coverage.length > 0 || Object.values(leftOut).some(({ length }) => length > 0);
  return hasPods && placements.length === 0 && coverage.every(({ scenario }) => scenario === undefined);
}

/** The pods that were not checked, but for those that a finding of the run names already. */
export function leftOutUnsaid({ leftOut, findings, ignored }: Outcome): string[] {
  const said = groupBy([...findings, ...ignored], ({ source }) => source);
  return Object.entries(leftOut).flatMap(([source, sentences]) =>
    sentences
      .filter((sentence) => !said.get(source)?.some(({ message }) => message.includes(sentence)))
      .map((sentence) => `${source}: ${sentence}`),
  );
}
