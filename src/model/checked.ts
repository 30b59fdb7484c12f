// A tick means checked: the exit status, every table, the matrix and the comparison with a base read this one record.
import { firstLine } from '../support/words.ts';
import type { Gap, Placement, UpgradeStatus } from './api.ts';

export interface DetailedGap extends Gap {
  /** The whole of a release, rather than one of its pods. */
  isWhole?: boolean;
  /** The release cannot be rendered here, and the user has not accepted that. */
  isUnrenderable?: boolean;
  /** An install with these values does not have the pod: a switch is off, or only `helm test` runs it. */
  isOptional?: boolean;
}

/** What was looked at in one source. A workload that has a verdict and no gap was checked. */
export interface Checked {
  gaps: DetailedGap[];
  /** The chart's templates of which every pod was checked, by their paths in it. */
  templates: string[];
  upgrade?: UpgradeStatus;
}

/** What became of a source at the base. */
export interface Earlier {
  checked: Checked;
  placements: Placement[];
}

/** Whether each of its releases was rendered. Single pods may have been left out all the same. */
export const wasRendered = ({ gaps }: Checked) => !gaps.some(({ isWhole }) => isWhole);

/** Whether an install may have pods that have no verdict. */
export const hidesPods = ({ gaps }: Checked) =>
  gaps.some(({ state, isOptional }) => state === 'unchecked' && !isOptional);

export const notChecked = (message: string): DetailedGap => ({
  state: 'unchecked',
  reason: firstLine(message),
  isWhole: true,
});
