import { analyze, type Context } from '../analysis/analyze.ts';
import { reevaluate } from '../analysis/reevaluate.ts';
import { resolveSettings } from '../config/resolve.ts';
import { attachFixes } from '../fix/search.ts';
import type { Analysis } from '../model/analysis.ts';
import type { CheckOptions } from '../model/api.ts';
import type { OpenSource, Source } from '../model/release.ts';
import { withPlacementValues } from '../probe/audit/audit.ts';
import { explore } from '../probe/explore/explore.ts';
import { locateProbed, reachFacts } from '../probe/placement/unreached.ts';
import type { Outcome } from '../report/types.ts';
import { recentlyChanged } from './base/changed.ts';
import { compareWithBase } from './base/compare.ts';
import { resultCache } from './cache/results.ts';
import { createContext, eachSource, failureOfSource, validatePolicies, withSource } from './run/context.ts';
import { locateAndFix } from './run/locate-and-fix.ts';
import { assembleOutcome } from './run/outcome.ts';
import { probeValues } from './run/probe-values.ts';
import { type CheckSources, failedResult } from './run/result.ts';
import { selectSources } from './select/select.ts';

/** analyze → explore → locate → fix → evaluate what the probes found */
async function checkOpenSource(source: OpenSource, context: Context): Promise<Analysis> {
  const { analysis, explorations } = await explore(await analyze(source, context), context);
  const [{ located, probes, outcomes }, { audits, facts }] = await Promise.all([
    locateAndFix(analysis, context),
    probeValues(analysis, explorations, context),
  ]);
  const fixed = withPlacementValues(attachFixes(located, outcomes, context.settings.cwd), audits);
  const probed = await reevaluate(fixed, { ...facts, workloads: reachFacts(fixed, probes) }, context);
  return { ...fixed, diagnostics: [...fixed.diagnostics, ...locateProbed(probed, fixed)] };
}

/** Checks each source, or takes its result from the cache. One that cannot be opened holds up no other. */
export const checkSources: CheckSources = (sources, run, isUrgent) => {
  const cached = resultCache(run.settings);
  const check = (source: Source) =>
    withSource(source, run, (open, context) => cached(open, context, checkOpenSource)).catch((error: unknown) =>
      failedResult(failureOfSource(source, error)),
    );
  return eachSource(sources, run.settings, check, isUrgent);
};

/** settings → discover → check each source → compare with the base → report */
export async function runCheck(options: CheckOptions): Promise<Outcome> {
  const settings = await resolveSettings(options);
  const run = createContext(settings);
  await validatePolicies(run);

  const { sources, all, failures, notes, unchanged } = await selectSources(settings);
  const checked = await checkSources(sources, run, await recentlyChanged(sources, settings));

  const built = await run.built.review(sources.length < all.length);
  const results = {
    sources: checked,
    failures: [...failures, ...built.failures],
    notes: [...notes, ...built.notes],
    unchanged,
  };
  const head = { sources, context: run, options, checkSources };
  const compared = settings.base === undefined ? results : await compareWithBase(results, settings.base, head);
  return assembleOutcome(compared, settings);
}
