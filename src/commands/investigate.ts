import { attachFixes, findFixes } from '../fix/attach.ts';
import type { Probes } from '../fix/proposals/types.ts';
import { screenAdvice } from '../fix/verify/advice.ts';
import type { FixOutcomes } from '../fix/verify/queue.ts';
import type { Analysis, Context, Diagnostic } from '../model/analysis.ts';
import { wantsFix } from '../model/diagnostic.ts';
import { locate } from '../probe/lines/locate.ts';
import { placementValueFindings } from '../probe/placement/missing.ts';
import { probePlacementValues } from '../probe/placement/reach.ts';
import { withWorkbench } from '../probe/runner.ts';
import { loadChartTree } from '../render/helm/tree.ts';
import { orElse } from '../support/debug.ts';

interface Investigation {
  located: Analysis;
  probes: Probes;
  /** Keyed by the diagnostics of `located`. */
  outcomes: FixOutcomes;
}

/** What is added goes through a placement value; what is changed or removed, through the value that it came from. */
function needsOrigin(diagnostic: Diagnostic): boolean {
  return wantsFix(diagnostic) && diagnostic.remedies.some((remedy) => 'path' in remedy);
}

/** Placement values are probed first, so that a proposal can be tried while the lines are still being found. */
async function search(analysis: Analysis, context: Context): Promise<Investigation> {
  const probing = orElse<Probes>(new Map(), () => probePlacementValues(analysis, context));
  const screening = screenAdvice(analysis, context);
  const locating = screening.then((screened) => locate(screened, context));
  const basis = analysis.diagnostics.some(needsOrigin) ? locating : screening;
  const trying = Promise.all([basis, probing]).then(async ([known, probes]) => {
    const outcomes = await orElse<FixOutcomes>(new Map(), () => findFixes(known, probes, context));
    return known.diagnostics.map((diagnostic) => outcomes.get(diagnostic));
  });
  const [located, probes, inOrder] = await Promise.all([locating, probing, trying]);
  const outcomes = located.diagnostics.flatMap((own, index) =>
    inOrder[index] ? [[own, inOrder[index]] as const] : [],
  );
  return { located, probes, outcomes: new Map(outcomes) };
}

/** Finds lines and placement values, and tries proposals, all on one workbench. */
export async function investigate(analysis: Analysis, context: Context): Promise<Investigation> {
  const { source } = analysis;
  const tree = source.kind === 'chart' && (await orElse(undefined, () => loadChartTree(source)));
  return tree ? withWorkbench(tree, context.settings, () => search(analysis, context)) : search(analysis, context);
}

/** The diagnostics with their lines and fixes, and those that only the probes reveal. */
export async function withVerifiedFixes(analysis: Analysis, context: Context): Promise<Analysis> {
  const { located, probes, outcomes } = await investigate(analysis, context);
  const fixed = attachFixes(located, outcomes, context.settings.cwd);
  return { ...fixed, diagnostics: fixed.diagnostics.concat(await placementValueFindings(fixed, probes, context)) };
}
