import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { assess, failureOf } from './assess.ts';
import { withResultCache } from './cache/results.ts';
import { locateAndFix } from './fix/stage.ts';
import { locate } from './locate/locate.ts';
import { resultOf, type SourceResult } from './report/result.ts';
import { runFor } from './run.ts';
import { withOpenSource } from './source/open.ts';
import type { OpenSource, Source } from './source/types.ts';
import { groupBy } from './support/data.ts';
import { InputError } from './support/errors.ts';
import type { Assessment, Run } from './types.ts';
import { warmUp } from './warm-up.ts';

// Helm is held to one process a core elsewhere; the rest of these wait for registries.
const SOURCES_AT_ONCE = Math.max(12, 2 * availableParallelism());

/** assess → locate → fix */
async function examineOpen(source: OpenSource, run: Run): Promise<Assessment> {
  const [assessed] = await Promise.all([assess(source, run), source.kind === 'chart' && warmUp(source, run)]);
  if (run.settings.fixes) return locateAndFix(assessed, run);
  const { screenAdvice } = await import('./fix/advice.ts');
  return locate(await screenAdvice(assessed, run), run);
}

async function examine(source: Source, run: Run): Promise<SourceResult> {
  try {
    return await withOpenSource(source, run.settings, (open) =>
      withResultCache(open, runFor(source, run), examineOpen),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return resultOf(
      { source, renderings: [], detections: [], placements: [], notes: [], failures: [failureOf(source.name, error)] },
      run.settings,
    );
  }
}

/** Each source's result, in the sources' order. The urgent ones are finished before any other starts. */
export async function examineAll(
  sources: Source[],
  run: Run,
  isUrgent: (source: Source) => boolean = () => false,
): Promise<SourceResult[]> {
  const limit = pLimit(SOURCES_AT_ONCE);
  const results: SourceResult[] = [];
  const batches = groupBy(sources.entries(), ([, source]) => isUrgent(source));
  let done = 0;
  for (const urgent of [true, false]) {
    await limit.map(batches.get(urgent) ?? [], async ([index, source]) => {
      results[index] = await examine(source, run);
      run.settings.onProgress?.({ done: ++done, total: sources.length, source: source.name });
    });
  }
  return results;
}
