import { uniq } from 'es-toolkit';
import type { Violation } from '../../model/analysis.ts';
import type { Remedy } from '../../model/rule.ts';
import { distinct } from '../../support/data.ts';
import { dotted } from '../../support/keys.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import { Layout } from '../../support/yaml/edit/layout.ts';
import { documentId } from './edits.ts';
import { intentOf, joinIntents } from './intent.ts';
import type { FileChange, FixProposal, Intent } from './types.ts';

export const NO_FIX = 'No fix is offered:';

/** The advice where one profile cannot take the change that another needs. */
export function partProfiles(needing: string, refusing: string): string {
  return `Give ${needing} and ${refusing} values of their own, and check each with its own.`;
}

export function phraseOf(change: YamlChange): string {
  const layout = new Layout('');
  const path = dotted(change.path);
  if (change.op === 'delete') return `remove ${path}`;
  if (change.op === 'set') return `set ${path} to ${layout.inline(change.value)}`;
  return `add ${layout.inlineEntries(change.items).join(', ')} to ${path}`;
}

export function describeChanges(changes: FileChange[]): string {
  const phrases = changes.map((own) => ('splice' in own ? own.phrase : (own.phrase ?? phraseOf(own.change))));
  const said = phrases.some(Boolean) ? phrases : changes.map((own) => ('change' in own ? phraseOf(own.change) : ''));
  return uniq(said.filter(Boolean))
    .join(', and ')
    .replace(/^./, (first) => first.toUpperCase());
}

const idOf = (own: FileChange) =>
  JSON.stringify('splice' in own ? [own.file.path, own.splice] : [documentId(own.document), own.change]);

export function proposalMaking(changes: FileChange[], intent: Intent, safe: boolean): FixProposal {
  return { id: changes.map(idOf).join(), description: describeChanges(changes), safe, changes, intent };
}

export function proposalFrom(changes: FileChange[], remedies: Remedy[], violation: Violation): FixProposal {
  const intent = joinIntents(remedies.map((remedy) => intentOf(remedy, violation)));
  return proposalMaking(changes, intent, !remedies.some(({ unsafe }) => unsafe));
}

/** One proposal that makes all of these. */
export function joined(proposals: FixProposal[]): FixProposal {
  const changes = proposals.flatMap((proposal) => proposal.changes);
  const intent = joinIntents(proposals.map((proposal) => proposal.intent));
  const safe = proposals.every((proposal) => proposal.safe);
  return proposalMaking(distinct(changes, idOf), intent, safe);
}

/** The release whose files a fix would change. */
export const releaseOf = ({ audited, rendering }: Violation) => audited?.release ?? rendering?.release;

export const editsTemplate = ({ changes }: FixProposal) => changes.some((change) => 'splice' in change);

/** Whether it takes a toleration or a selector out of a template that spells it out. */
export const removesWritten = (proposal: FixProposal) =>
  editsTemplate(proposal) && proposal.intent.removedConstraints.length > 0;

/** Each remedy alone; then all removals at once, for a pin that is written in several places. */
export function attemptsAt({ remedies }: Violation): Remedy[][] {
  const removals = remedies.filter(({ action }) => action === 'remove');
  return [...remedies.map((remedy) => [remedy]), ...(removals.length > 1 ? [removals] : [])];
}
