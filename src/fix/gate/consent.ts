// A change may pass every trial, and still give up something that its author meant.
import type { Violation } from '../../model/analysis.ts';
import { valueAt } from '../../support/data.ts';
import { keysAboveList } from '../../support/keys.ts';
import { listSome } from '../../support/words.ts';
import { removesWritten } from '../proposals/proposal.ts';
import type { FileChange, FixGroup } from '../proposals/types.ts';
import type { Trial } from './trial.ts';

/** A key that a document did not have may now win over the same key of other values. */
const addsKey = (own: FileChange) =>
  'document' in own && valueAt(own.document.value(), keysAboveList(own.change.path)) === undefined;

const unreadValuesOf = ({ rendering }: Violation) => rendering?.release.controller?.unknownValues ?? [];

/** Why the fix is unsafe although its remedies are not, as a sentence. */
export function doubtAbout({ proposal, violations }: FixGroup, trial: Trial): string | undefined {
  const unread = violations.flatMap(unreadValuesOf);
  if (unread.length > 0 && proposal.changes.some(addsKey))
    return `That may hide what is set in ${listSome([...new Set(unread)])}, which cannot be read here`;
  if (removesWritten(proposal) && violations.some(trial.staysBroken))
    return 'The template asks for that, and the pod would still not work without it';
  return undefined;
}
