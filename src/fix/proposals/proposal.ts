import type { Diagnostic } from '../../model/analysis.ts';
import type { Remedy } from '../../model/rule.ts';
import { distinct } from '../../support/data.ts';
import { constraintsAt } from './constraints.ts';
import { documentId } from './edits.ts';
import type { FileChange, FixProposal } from './types.ts';
import { describeChanges } from './wording.ts';

const idOf = ({ document, change }: FileChange) => JSON.stringify([documentId(document), change]);

function proposalMaking(changes: FileChange[], removedConstraints: string[]): FixProposal {
  return {
    id: changes.map(idOf).join(),
    description: describeChanges(changes.map(({ change }) => change)),
    changes,
    removedConstraints,
  };
}

export function proposalFrom(changes: FileChange[], remedies: Remedy[], diagnostic: Diagnostic): FixProposal {
  return proposalMaking(
    changes,
    remedies.flatMap((remedy) => constraintsAt(remedy, diagnostic)),
  );
}

/** One proposal that makes all of these. */
export function joined(proposals: FixProposal[]): FixProposal {
  return proposalMaking(
    distinct(
      proposals.flatMap(({ changes }) => changes),
      idOf,
    ),
    proposals.flatMap(({ removedConstraints }) => removedConstraints),
  );
}

/** Each remedy alone; then all removals at once, for a pin that is written in several places. */
export function attemptsAt({ remedies }: Diagnostic): Remedy[][] {
  const removals = remedies.filter(({ action }) => action === 'remove');
  return [...remedies.map((remedy) => [remedy]), ...(removals.length > 1 ? [removals] : [])];
}
