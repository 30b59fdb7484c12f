import type { Context } from '../../analysis/analyze.ts';
import type { FixScope } from '../../fix/proposals/types.ts';
import { findFixes } from '../../fix/search.ts';
import { screenAdvice } from '../../fix/verify/advice.ts';
import type { FixOutcomes } from '../../fix/verify/rounds.ts';
import { wantsFix, type Analysis, type Violation } from '../../model/analysis.ts';
import { locate } from '../../probe/lines/locate.ts';
import { probePlacementValues } from '../../probe/placement/reach.ts';
import type { Probes } from '../../probe/placement/types.ts';
import { orElse } from '../../support/debug.ts';

interface LinesAndFixes {
  located: Analysis;
  probes: Probes;
  /** Keyed by the violations of `located`. */
  outcomes: FixOutcomes;
}

/** What is added goes through a placement value; what is changed or removed, through the value that it came from. */
function needsOrigin(violation: Violation): boolean {
  return wantsFix(violation) && violation.remedies.some((remedy) => 'path' in remedy);
}

/** Placement values are probed first, so that a proposal can be tried while the lines are still being found. */
export async function locateAndFix(analysis: Analysis, context: Context, scope?: FixScope): Promise<LinesAndFixes> {
  if (!context.settings.fixes) {
    const located = await locate(await screenAdvice(analysis, context), context);
    return { located, probes: new Map(), outcomes: new Map() };
  }
  const probing = orElse<Probes>('placement values', new Map(), () => probePlacementValues(analysis, context));
  const screening = screenAdvice(analysis, context);
  const locating = screening.then((screened) => locate(screened, context));
  const basis = analysis.violations.some(needsOrigin) ? locating : screening;
  const trying = Promise.all([basis, probing]).then(async ([known, probes]) => {
    const outcomes = await orElse<FixOutcomes>('fixes', new Map(), () => findFixes(known, probes, context, scope));
    return known.violations.map((violation) => outcomes.get(violation));
  });
  const [located, probes, inOrder] = await Promise.all([locating, probing, trying]);
  const outcomes = located.violations.flatMap((own, index) => (inOrder[index] ? [[own, inOrder[index]] as const] : []));
  return { located, probes, outcomes: new Map(outcomes) };
}
