import { memoize } from 'es-toolkit';
import type { Analysis, Diagnostic } from '../model/analysis.ts';
import { editsFor } from './proposals/edits.ts';
import type { FixProposal, NoFixReason } from './proposals/types.ts';
import { NO_FIX, partProfiles } from './proposals/wording.ts';
import type { FixOutcomes } from './verify/queue.ts';

/** Advice must not ask for the change that was just refused. */
function adviceDespite({ isHarmful, profile }: NoFixReason, diagnostic: Diagnostic): string | undefined {
  if (profile !== undefined && profile !== diagnostic.profile) return partProfiles(diagnostic.profile, profile);
  return isHarmful ? undefined : diagnostic.advice;
}

/** Gives each diagnostic its verified fix, or says why there is none. */
export function attachFixes(analysis: Analysis, outcomes: FixOutcomes, cwd: string): Analysis {
  const fixOf = memoize(({ description, changes }: FixProposal) => ({ description, edits: editsFor(changes, cwd) }));
  const answered = (diagnostic: Diagnostic): Diagnostic => {
    const answer = outcomes.get(diagnostic);
    if (!answer) return diagnostic;
    if ('id' in answer) return { ...diagnostic, fix: fixOf(answer) };
    return {
      ...diagnostic,
      details: [...diagnostic.details, `${NO_FIX} ${answer.reason}.`],
      advice: adviceDespite(answer, diagnostic),
    };
  };
  return { ...analysis, diagnostics: analysis.diagnostics.map(answered) };
}
