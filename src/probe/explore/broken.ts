// Tells a switch that breaks the chart from a render that lacks what a user would have given.
import { isEqual } from 'es-toolkit';
import { type ChartTree, findTemplate } from '../../model/chart.ts';
import { failedValue, templatesNamedIn } from '../../render/helm/errors.ts';
import { placeOfDefault } from '../../render/helm/values.ts';
import { isEmpty, valueAt } from '../../support/data.ts';
import { isScalar, overlap } from '../../support/keys.ts';
import type { ValueChange } from './changes.ts';
import type { Solver } from './solver.ts';
import type { Refused } from './trials.ts';

export interface BrokenSwitch {
  /** Those of `changes` that values.yaml offers. */
  switches: ValueChange[];
  changes: ValueChange[];
  refused: Refused;
  /** Those whose pods or containers it keeps from being seen, as Helm names them. */
  hides: string[];
}

export const turnsOn = (changes: ValueChange[], { switches }: Pick<BrokenSwitch, 'switches'>) =>
  switches.every((own) => changes.some((change) => isEqual(change, own)));

/** A boolean, a mode or a count that the checkout's values.yaml has. To empty a text is no switch. */
function isOffered({ path, value, isMadeUp }: ValueChange, { outline }: Solver): boolean {
  const isSetting = typeof value === 'boolean' || (isScalar(value) && !isEmpty(value));
  return isSetting && !isMadeUp && placeOfDefault(outline.release, path) !== undefined;
}

/** Whether the template at fault may have stumbled on a `lookup`, which finds nothing here. */
function mayLackCluster({ cause }: Refused, chart: ChartTree): boolean {
  return /\blookup\b/.test(findTemplate(chart, templatesNamedIn(cause).at(-1)).file?.text() ?? '');
}

/** Nothing if the chart means to refuse, or if a value that exploring made up may be to blame. */
export function brokenSwitchOf(changes: ValueChange[], refused: Refused, solver: Solver): BrokenSwitch | undefined {
  const switches = changes.filter((change) => isOffered(change, solver));
  if (refused.by !== 'accident' || switches.length === 0) return undefined;
  const others = changes.filter((change) => !switches.includes(change));
  const failed = failedValue(refused.cause, solver.outline.release.chart);
  // Where the way to the value that Helm stumbled on ends.
  const end = failed
    ?.map((_, depth) => failed.slice(0, depth + 1))
    .find((keys) => valueAt(solver.outline.values(), keys) == null);
  const isOwnFault = end
    ? !others.some(({ path }) => overlap(path, end))
    : others.length === 0 && !mayLackCluster(refused, solver.outline.release.chart);
  return isOwnFault ? { switches, changes, refused, hides: [] } : undefined;
}
