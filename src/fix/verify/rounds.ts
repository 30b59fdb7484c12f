import type { Context } from '../../analysis/analyze.ts';
import type { Analysis, Diagnostic } from '../../model/analysis.ts';
import { groupBy } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { changesText, documentId, textsAfter } from '../proposals/edits.ts';
import type { FixGroup, FixProposal, OptionsOf } from '../proposals/types.ts';
import { failedFixsIn, subjectsOf } from './failed-fixes.ts';
import { type FixOutcomes, FixQueue } from './queue.ts';
import { type Trial, tryTexts } from './trial.ts';

/** Bounds the renders of one source, however many findings it has. */
const MAX_ROUNDS = 10;

/** As many as share no object and set no value twice, so that what one does to an object is its own doing. */
export function independent(groups: FixGroup[]): FixGroup[] {
  const taken = new Set<string | undefined>();
  return groups.filter((group) => {
    const places = group.proposal.changes
      .filter(({ change }) => change.op === 'set')
      .map(({ document, change }) => JSON.stringify([documentId(document), change.path]));
    const claims = [...subjectsOf(group), ...places];
    if (claims.some((claim) => taken.has(claim))) return false;
    for (const claim of claims) taken.add(claim);
    return true;
  });
}

/** Diagnostics that want the same change share one group. */
export function groupsFrom(wishes: [Diagnostic, FixProposal][]): FixGroup[] {
  return [...groupBy(wishes, ([, proposal]) => proposal.id).values()].map((alike) => ({
    proposal: { ...alike[0][1], removedConstraints: alike.flatMap(([, proposal]) => proposal.removedConstraints) },
    diagnostics: alike.map(([diagnostic]) => diagnostic),
  }));
}

export async function tryTogether(analysis: Analysis, groups: FixGroup[], context: Context): Promise<Trial> {
  try {
    const texts = textsAfter(groups.flatMap(({ proposal }) => proposal.changes));
    return await tryTexts(
      analysis,
      texts,
      groups.flatMap(({ proposal }) => proposal.removedConstraints),
      context,
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { regressions: [{ reason: `the change could not be tried (${error.message})` }], clears: () => false };
  }
}

function settle(queue: FixQueue, { proposal, diagnostics }: FixGroup, { clears }: Trial): void {
  // Another proposal of the batch may have done the work, as through an anchor.
  const takesEffect = changesText(proposal.changes);
  for (const diagnostic of diagnostics) {
    if (takesEffect && clears(diagnostic)) queue.accept(diagnostic, proposal);
    else queue.refuse(diagnostic, { reason: `the finding stays after this change: ${proposal.description}` });
  }
}

/**
 * Tries every diagnostic's best proposal in one analysis. A proposal counts only in a round that harms nothing; after any
 * other, the failed fixs make way for their next best, or the batch is halved if none can be named.
 */
export async function searchFixes(
  analysis: Analysis,
  wanted: Diagnostic[],
  optionsOf: OptionsOf,
  context: Context,
): Promise<FixOutcomes> {
  const queue = new FixQueue(wanted, optionsOf);
  const halves: FixGroup[][] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const batch = halves.pop() ?? independent(groupsFrom(queue.best()));
    if (batch.length === 0) break;
    const trial = await tryTogether(analysis, batch, context);
    const failedFixs = failedFixsIn(batch, trial.regressions, optionsOf);
    if (trial.regressions.length === 0) for (const group of batch) settle(queue, group, trial);
    else if (failedFixs.length === 0) halves.push(batch.splice(batch.length >> 1), batch);
    for (const { diagnostic, regression, amended } of failedFixs) {
      if (amended) queue.replaceBest(diagnostic, amended);
      else queue.refuse(diagnostic, regression);
    }
  }
  for (const [diagnostic] of queue.best())
    queue.refuse(diagnostic, { reason: `its turn did not come in ${MAX_ROUNDS} trial renders` });
  return queue.outcomes;
}
