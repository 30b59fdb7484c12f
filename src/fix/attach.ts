import type { Analysis, Context, Diagnostic } from '../model/analysis.ts';
import { wantsFix } from '../model/diagnostic.ts';
import { memoize } from '../support/data.ts';
import { spellingFirst } from './fixers/spelling.ts';
import { optionsFor } from './fixers/values.ts';
import { editsFor } from './proposals/edits.ts';
import type { FixProposal, NoFixReason, Probes } from './proposals/types.ts';
import { NO_FIX, partProfiles } from './proposals/wording.ts';
import type { FixOutcomes } from './verify/queue.ts';
import { searchFixes } from './verify/rounds.ts';

const UNVERIFIABLE: NoFixReason = { reason: 'none can be verified until every scenario renders' };

/** Looks for a proposal for each diagnostic. */
export async function findFixes(analysis: Analysis, probes: Probes, context: Context): Promise<FixOutcomes> {
  const { source, diagnostics, failures } = analysis;
  const wanted = diagnostics.filter(wantsFix);
  if (wanted.length === 0 || failures.length > 0)
    return new Map(wanted.map((diagnostic) => [diagnostic, UNVERIFIABLE]));
  const optionsOf = await optionsFor(source, wanted, probes, context.settings.limits);
  return optionsOf ? searchFixes(analysis, wanted, spellingFirst(optionsOf, wanted), context) : new Map();
}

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
