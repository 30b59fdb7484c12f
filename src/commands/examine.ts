import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { analyze, failureOf } from '../analysis/analyze.ts';
import type { Analysis, Context } from '../model/analysis.ts';
import type { OpenSource, Source } from '../model/source.ts';
import { locate } from '../probe/lines/locate.ts';
import { withOpenSource } from '../sources/open.ts';
import { groupBy } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { withResultCache } from './cache/results.ts';
import { contextFor } from './run/context.ts';
import { resultOf, type SourceResult } from './run/result.ts';
import { locateAndFix } from './stage.ts';
import { warmUp } from './warm-up.ts';

// Helm is held to one process a core elsewhere; the rest of these wait for registries.
const SOURCES_AT_ONCE = Math.max(12, 2 * availableParallelism());

/** analyze → locate → fix */
async function examineOpen(source: OpenSource, context: Context): Promise<Analysis> {
  const [analyzed] = await Promise.all([analyze(source, context), source.kind === 'chart' && warmUp(source, context)]);
  if (context.settings.fixes) return locateAndFix(analyzed, context);
  const { screenAdvice } = await import('../fix/verify/advice.ts');
  return locate(await screenAdvice(analyzed, context), context);
}

async function checkSource(source: Source, context: Context): Promise<SourceResult> {
  try {
    return await withOpenSource(source, context.settings, (open) =>
      withResultCache(open, contextFor(source, context), examineOpen),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return resultOf(
      { source, renderings: [], diagnostics: [], placements: [], notes: [], failures: [failureOf(source.name, error)] },
      context.settings,
    );
  }
}

/** Each source's result, in the sources' order. The urgent ones are finished before any other starts. */
export async function checkSources(
  sources: Source[],
  context: Context,
  isUrgent: (source: Source) => boolean = () => false,
): Promise<SourceResult[]> {
  const limit = pLimit(SOURCES_AT_ONCE);
  const results: SourceResult[] = [];
  const batches = groupBy(sources.entries(), ([, source]) => isUrgent(source));
  let done = 0;
  for (const urgent of [true, false]) {
    await limit.map(batches.get(urgent) ?? [], async ([index, source]) => {
      results[index] = await checkSource(source, context);
      context.settings.onProgress?.({ done: ++done, total: sources.length, source: source.name });
    });
  }
  return results;
}
