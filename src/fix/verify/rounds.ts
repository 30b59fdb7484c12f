import type { Context } from '../../analysis/analyze.ts';
import type { Analysis, Diagnostic } from '../../model/analysis.ts';
import { groupBy } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { changesText, documentId, textsAfter } from '../proposals/edits.ts';
import type { FixGroup, FixProposal, NoFixReason, OptionsOf } from '../proposals/types.ts';
import { failedFixesIn, subjectsOf } from './failed-fixes.ts';
import { type Trial, tryTexts } from './trial.ts';

/** What became of each diagnostic: the proposal that cleared it, else why the best one would not do. */
export type FixOutcomes = Map<Diagnostic, FixProposal | NoFixReason>;

/** The proposals that are still to be tried for each diagnostic, the best first. */
class FixQueue {
  readonly outcomes: FixOutcomes = new Map();
  private readonly untried = new Map<Diagnostic, FixProposal[]>();

  constructor(diagnostics: Diagnostic[], optionsOf: OptionsOf) {
    for (const diagnostic of diagnostics) {
      const options = optionsOf(diagnostic);
      const proposals = new Map(options.flatMap((option) => ('id' in option ? [[option.id, option]] : [])));
      const reason = options.find((option) => 'reason' in option);
      if (reason) this.outcomes.set(diagnostic, reason);
      this.untried.set(diagnostic, [...proposals.values()]);
    }
  }

  best(): [Diagnostic, FixProposal][] {
    return [...this.untried].flatMap(([diagnostic, [best]]): [Diagnostic, FixProposal][] =>
      best ? [[diagnostic, best]] : [],
    );
  }

  accept(diagnostic: Diagnostic, proposal: FixProposal): void {
    this.untried.delete(diagnostic);
    this.outcomes.set(diagnostic, proposal);
  }

  /** Drops the best proposal. The first reason is the one that is kept. */
  refuse(diagnostic: Diagnostic, reason: NoFixReason): void {
    this.untried.get(diagnostic)?.shift();
    if (!this.outcomes.has(diagnostic)) this.outcomes.set(diagnostic, reason);
  }

  replaceBest(diagnostic: Diagnostic, proposal: FixProposal): void {
    this.untried.get(diagnostic)?.splice(0, 1, proposal);
  }
}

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
    const removed = groups.flatMap(({ proposal }) => proposal.removedConstraints);
    return await tryTexts(analysis, texts, removed, context);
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
 * Tries every diagnostic's best proposal in one analysis. A proposal counts only in a round that harms nothing; after
 * any other, the failed fixes make way for their next best, or the batch is halved if none can be named.
 */
export async function searchFixes(analysis: Analysis, wanted: Diagnostic[], optionsOf: OptionsOf, context: Context) {
  const queue = new FixQueue(wanted, optionsOf);
  const halves: FixGroup[][] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const batch = halves.pop() ?? independent(groupsFrom(queue.best()));
    if (batch.length === 0) break;
    const trial = await tryTogether(analysis, batch, context);
    const failedFixes = failedFixesIn(batch, trial.regressions, optionsOf);
    if (trial.regressions.length === 0) for (const group of batch) settle(queue, group, trial);
    else if (failedFixes.length === 0) halves.push(batch.splice(batch.length >> 1), batch);
    for (const { diagnostic, regression, amended } of failedFixes) {
      if (amended) queue.replaceBest(diagnostic, amended);
      else queue.refuse(diagnostic, regression);
    }
  }
  for (const [diagnostic] of queue.best())
    queue.refuse(diagnostic, { reason: `its turn did not come in ${MAX_ROUNDS} trial renders` });
  return queue.outcomes;
}
