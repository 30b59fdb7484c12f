import { type Context, rulesOf } from '../analysis/analyze.ts';
import { judge } from '../analysis/judge.ts';
import { resolveSettings } from '../config/resolve.ts';
import { explain } from '../fix/explain.ts';
import type { Analysis, Explained } from '../model/analysis.ts';
import type { CheckOptions } from '../model/api.ts';
import type { OpenSource, Source } from '../model/release.ts';
import { collect } from '../probe/collect.ts';
import type { Outcome } from '../report/types.ts';
import { recentlyChanged } from './base/changed.ts';
import { compareWithBase } from './base/compare.ts';
import { resultCache } from './cache/results.ts';
import { createContext, eachSource, failureOfSource, validatePolicies, withSource } from './run/context.ts';
import { assembleOutcome } from './run/outcome.ts';
import { type CheckSources, failedResult } from './run/result.ts';
import { selectSources } from './select/select.ts';

async function checkOpenSource(source: OpenSource, context: Context): Promise<Analysis<Explained>> {
  const collected = await collect(source, context);
  const judgement = judge(collected, context.around, await rulesOf(context));
  const { analysis } = await explain(collected, judgement, context);
  return analysis;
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
  if (settings.base === undefined) return assembleOutcome(results, settings);

  const head = { sources, context: run, options, checkSources };
  return assembleOutcome(await compareWithBase(results, settings.base, head), settings);
}
