// One finding may stand for several violations, such as two tolerations on one line. Its fix must clear them all.
import type { Context } from '../../analysis/context.ts';
import type { Analysis, Explained, Violation } from '../../model/analysis.ts';
import { groupBy } from '../../support/data.ts';
import { joined, removesWritten } from '../proposals/proposal.ts';
import type { FixProposal } from '../proposals/types.ts';
import { type FixOutcomes, searchFixes } from './rounds.ts';

const IN_PART = 'That is only a part of the fix; `arch-lint fix` finds the rest';

function findingOf({ rule, profile, resource, location, shownBy }: Explained, proposal: FixProposal): string {
  // What a template spells out is worth removing only if all of it goes.
  return JSON.stringify([rule, profile, resource?.rendered.reference, removesWritten(proposal) || location, !shownBy]);
}

/** Joins the proposals that one finding would have, and tries them as one. */
export async function madeWhole(outcomes: FixOutcomes, analysis: Analysis, context: Context): Promise<FixOutcomes> {
  const fixed = [...outcomes].flatMap(([violation, proposal]) => ('id' in proposal ? { violation, proposal } : []));
  const split = [...groupBy(fixed, ({ violation, proposal }) => findingOf(violation, proposal)).values()].filter(
    (parts) => parts.some(({ proposal }) => proposal.id !== parts[0].proposal.id),
  );
  const wholes = new Map<Violation, FixProposal[]>();
  for (const parts of split) {
    const whole = joined(parts.map(({ proposal }) => proposal.proposed ?? proposal));
    for (const { violation } of parts) wholes.set(violation, [whole]);
  }
  const tried = await searchFixes(analysis, [...wholes.keys()], (own) => wholes.get(own) ?? [], context);
  const result = new Map(outcomes);
  for (const parts of split) {
    const answers = parts.map(({ violation }) => tried.get(violation));
    const holds = answers.every((answer) => answer && 'id' in answer);
    // Where the whole would do harm, a part would only leave the finding as it is.
    const harm = answers.find((answer) => answer && ('subject' in answer || 'group' in answer));
    parts.forEach(({ violation, proposal }, index) => {
      const remark = [proposal.remark, IN_PART].filter(Boolean).join('. ');
      result.set(violation, harm ?? ((holds && answers[index]) || { ...proposal, remark }));
    });
  }
  return result;
}
