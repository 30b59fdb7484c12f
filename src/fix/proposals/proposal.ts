import { uniq } from 'es-toolkit';
import type { Diagnostic } from '../../model/analysis.ts';
import type { Remedy } from '../../model/rule.ts';
import { distinct } from '../../support/data.ts';
import { dotted } from '../../support/keys.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import { Layout } from '../../support/yaml/edit/layout.ts';
import { constraintsAt } from './constraints.ts';
import { documentId } from './edits.ts';
import type { FileChange, FixProposal } from './types.ts';

export const NO_FIX = 'No fix is offered:';

/** The advice where one profile cannot take the change that another needs. */
export function partProfiles(needing: string, refusing: string): string {
  return `Give ${needing} and ${refusing} values of their own, and check each with its own.`;
}

export function describeChanges(changes: YamlChange[]): string {
  const layout = new Layout('');
  const phrases = changes.map((change) => {
    const path = dotted(change.path);
    if (change.op === 'delete') return `remove ${path}`;
    if (change.op === 'set') return `set ${path} to ${layout.inline(change.value)}`;
    return `add ${layout.inlineEntries(change.items).join(', ')} to ${path}`;
  });
  return uniq(phrases)
    .join(', and ')
    .replace(/^./, (first) => first.toUpperCase());
}

const idOf = ({ document, change }: FileChange) => JSON.stringify([documentId(document), change]);

function proposalMaking(changes: FileChange[], removedConstraints: string[]): FixProposal {
  const description = describeChanges(changes.map(({ change }) => change));
  return { id: changes.map(idOf).join(), description, changes, removedConstraints };
}

export function proposalFrom(changes: FileChange[], remedies: Remedy[], diagnostic: Diagnostic): FixProposal {
  const removed = remedies.flatMap((remedy) => constraintsAt(remedy, diagnostic));
  return proposalMaking(changes, removed);
}

/** One proposal that makes all of these. */
export function joined(proposals: FixProposal[]): FixProposal {
  const changes = proposals.flatMap((proposal) => proposal.changes);
  const removed = proposals.flatMap(({ removedConstraints }) => removedConstraints);
  return proposalMaking(distinct(changes, idOf), removed);
}

/** Each remedy alone; then all removals at once, for a pin that is written in several places. */
export function attemptsAt({ remedies }: Diagnostic): Remedy[][] {
  const removals = remedies.filter(({ action }) => action === 'remove');
  return [...remedies.map((remedy) => [remedy]), ...(removals.length > 1 ? [removals] : [])];
}
