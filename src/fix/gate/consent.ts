// A change may pass every trial, and still give up something that its author meant.
import { intersection } from 'es-toolkit';
import type { Violation } from '../../model/analysis.ts';
import { objectName } from '../../model/object.ts';
import { valueAt } from '../../support/data.ts';
import { dotted, keysAboveList } from '../../support/keys.ts';
import { listSome } from '../../support/words.ts';
import { documentId } from '../proposals/edits.ts';
import { removesWritten } from '../proposals/proposal.ts';
import type { FileChange, FixGroup } from '../proposals/types.ts';
import { subjectOfViolation, subjectsOf, type Trial } from './trial.ts';

/** A key that a document did not have may now win over the same key of other values. */
const addsKey = (own: FileChange) =>
  'document' in own && valueAt(own.document.value(), keysAboveList(own.change.path)) === undefined;

const unreadValuesOf = ({ rendering }: Violation) => rendering?.release.controller?.unknownValues ?? [];

const valuesOf = ({ proposal }: FixGroup) =>
  proposal.changes.flatMap((own) => ('document' in own ? documentId(own.document) + dotted(own.change.path) : []));

/** A pod that this group's tolerations let onto a pool. One that has a fix of its own, in another value, is not its doing. */
function newcomerBy(group: FixGroup, { newcomers }: Trial, batch: FixGroup[]) {
  const apart = batch.filter((other) => intersection(valuesOf(other), valuesOf(group)).length === 0);
  const explained = new Set(apart.flatMap(subjectsOf));
  return newcomers.find(
    (own) =>
      own.rendering.release.kind === 'chart' &&
      !explained.has(subjectOfViolation(own)) &&
      group.violations.some(({ profile }) => profile === own.profile) &&
      own.pool.taints.some(({ key }) => group.proposal.intent.taints.includes(key)),
  );
}

/** Why the fix is unsafe although its remedies are not, as a sentence. `batch` is all that were tried with it. */
export function doubtAbout(group: FixGroup, trial: Trial, batch: FixGroup[]): string | undefined {
  const { proposal, violations } = group;
  const newcomer = newcomerBy(group, trial, batch);
  if (newcomer) return `That also lets ${objectName(newcomer.workload)} onto the pool ${newcomer.pool.name}`;
  const unread = violations.flatMap(unreadValuesOf);
  if (unread.length > 0 && proposal.changes.some(addsKey))
    return `That may hide what is set in ${listSome([...new Set(unread)])}, which cannot be read here`;
  if (removesWritten(proposal) && violations.some(trial.staysBroken))
    return 'The template asks for that, and the pod would still not work without it';
  return undefined;
}
