import { uniqBy } from 'es-toolkit';
import type { Context } from '../../analysis/context.ts';
import type { Analysis, Violation } from '../../model/analysis.ts';
import { groupBy, type NonEmpty } from '../../support/data.ts';
import { asPassed, passGate } from '../gate/gate.ts';
import { subjectsOf, type Trial } from '../gate/trial.ts';
import { changesText, documentId } from '../proposals/edits.ts';
import { joinIntents } from '../proposals/intent.ts';
import type { FileChange, FixGroup, FixOption, FixProposal, NoFixReason, OptionsOf } from '../proposals/types.ts';
import { failedFixesIn } from './failed-fixes.ts';

/** What became of each violation: the proposal that cleared it, else why the best one would not do. */
export type FixOutcomes = Map<Violation, FixOption>;

/** The proposals that are still to be tried for each violation, the best first. */
class FixQueue {
  readonly outcomes: FixOutcomes = new Map();
  private readonly refused = new Set<Violation>();
  private readonly untried = new Map<Violation, FixProposal[]>();

  constructor(violations: Violation[], optionsOf: OptionsOf) {
    for (const violation of violations) {
      const options = optionsOf(violation);
      const real = options.filter((option) => 'id' in option).filter(({ changes }) => changes.length > 0);
      const safeFirst = real.sort((a, b) => Number(b.safe) - Number(a.safe));
      const proposals = uniqBy(safeFirst, ({ id }) => id);
      const reason = options.find((option) => 'reason' in option);
      if (reason) this.outcomes.set(violation, reason);
      this.untried.set(violation, proposals);
    }
  }

  best(): [Violation, FixProposal][] {
    return [...this.untried].flatMap(([violation, [best]]): [Violation, FixProposal][] =>
      best ? [[violation, best]] : [],
    );
  }

  accept(violation: Violation, proposal: FixProposal): void {
    this.untried.delete(violation);
    this.outcomes.set(violation, proposal);
  }

  /** Drops the best proposal. The reason against the first that was tried is the one that is kept. */
  refuse(violation: Violation, reason: NoFixReason): void {
    this.untried.get(violation)?.shift();
    if (!this.refused.has(violation)) this.outcomes.set(violation, reason);
    this.refused.add(violation);
  }

  replaceBest(violation: Violation, proposal: FixProposal): void {
    this.untried.get(violation)?.splice(0, 1, proposal);
  }
}

/** Bounds the renders of one source, however many findings it has. */
const MAX_ROUNDS = 10;

/** The place that a change takes for itself, and what it puts there. Lists may be added to by many. */
function claimsOf(own: FileChange): [place: string, content: string][] {
  if ('splice' in own) return [[`${own.file.path}@${own.splice.start}`, JSON.stringify(own.splice)]];
  const { document, change } = own;
  if (change.op !== 'set') return [];
  return [[JSON.stringify([documentId(document), change.path]), JSON.stringify(change.value)]];
}

/** As many as share no object and disagree on no value, so that what one does to an object is its own doing. */
export function independent(groups: FixGroup[]): FixGroup[] {
  const subjects = new Set<string | undefined>();
  const places = new Map<string, string>();
  const others = groups.filter(({ proposal }) => !proposal.intent.turnsOff);
  if (others.length === 0) return groups.slice(0, 1);
  return others.filter((group) => {
    const claims = group.proposal.changes.flatMap(claimsOf);
    if (subjectsOf(group).some((subject) => subjects.has(subject))) return false;
    if (claims.some(([place, content]) => (places.get(place) ?? content) !== content)) return false;
    for (const subject of subjectsOf(group)) subjects.add(subject);
    for (const [place, content] of claims) places.set(place, content);
    return true;
  });
}

/** Violations that want the same change share one group. */
export function groupsFrom(wishes: [Violation, FixProposal][]): FixGroup[] {
  return [...groupBy(wishes, ([, proposal]) => proposal.id).values()].map((alike) => ({
    proposal: {
      ...alike[0][1],
      safe: alike.every(([, { safe }]) => safe),
      intent: joinIntents(alike.map(([, { intent }]) => intent)),
    },
    violations: alike.map(([violation]) => violation) as NonEmpty<Violation>,
  }));
}

function settle(queue: FixQueue, group: FixGroup, trial: Trial, batch: FixGroup[]): void {
  // Another proposal of the batch may have done the work.
  const takesEffect = changesText(group.proposal.changes);
  const passed = asPassed(group, trial, batch);
  for (const violation of group.violations) {
    if (takesEffect && trial.clears(violation)) queue.accept(violation, passed(violation));
    else queue.refuse(violation, { reason: `the finding stays after this change: ${group.proposal.description}` });
  }
}

/**
 * Tries every violation's best proposal in one analysis. A proposal counts only in a round that harms nothing; after
 * any other, the failed fixes make way for their next best, or the batch is halved if none can be named.
 */
export async function searchFixes(analysis: Analysis, wanted: Violation[], optionsOf: OptionsOf, context: Context) {
  const queue = new FixQueue(wanted, optionsOf);
  const halves: FixGroup[][] = [];
  for (let round = 0; round < MAX_ROUNDS;) {
    const batch = halves.pop() ?? independent(groupsFrom(queue.best()));
    if (batch.length === 0) break;
    const trial = await passGate(analysis, batch, context);
    if (trial.wasTried) round++;
    const failedFixes = failedFixesIn(batch, trial.regressions, optionsOf);
    if (trial.regressions.length === 0) for (const group of batch) settle(queue, group, trial, batch);
    else if (failedFixes.length === 0) halves.push(batch.splice(batch.length >> 1), batch);
    for (const { violation, regression, amended } of failedFixes) {
      if (amended) queue.replaceBest(violation, amended);
      else queue.refuse(violation, regression);
    }
  }
  for (const [violation] of queue.best())
    queue.refuse(violation, { reason: `its turn did not come in ${MAX_ROUNDS} trial renders` });
  return queue.outcomes;
}
