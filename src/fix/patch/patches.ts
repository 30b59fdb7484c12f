import type { Remedy } from '../../policy/types.ts';
import { distinct } from '../../support/data.ts';
import type { Detection } from '../../types.ts';
import { constraintsAt } from '../trial/constraints.ts';
import type { FileChange, Patch } from '../types.ts';
import { describeChanges } from '../wording.ts';

const idOf = ({ document, change }: FileChange) => JSON.stringify([document.file.path, document.offset, change]);

function patchMaking(changes: FileChange[], releases: string[]): Patch {
  return {
    id: changes.map(idOf).join(),
    description: describeChanges(changes.map(({ change }) => change)),
    changes,
    releases,
  };
}

export function patchFrom(changes: FileChange[], remedies: Remedy[], detection: Detection): Patch {
  return patchMaking(
    changes,
    remedies.flatMap((remedy) => constraintsAt(remedy, detection)),
  );
}

/** One patch that makes all of these. */
export function joined(patches: Patch[]): Patch {
  return patchMaking(
    distinct(
      patches.flatMap(({ changes }) => changes),
      idOf,
    ),
    patches.flatMap(({ releases }) => releases),
  );
}
