import type { Diagnostic } from '../../model/analysis.ts';
import type { FixProposal, NoFixReason, OptionsOf } from '../proposals/types.ts';

/** What became of each diagnostic: the proposal that cleared it, else why the best one would not do. */
export type FixOutcomes = Map<Diagnostic, FixProposal | NoFixReason>;

/** The proposals that are still to be tried for each diagnostic, the best first. */
export class FixQueue {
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
