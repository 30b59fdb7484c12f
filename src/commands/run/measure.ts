import type { Source } from '../../model/release.ts';
import { storedEntry } from './cache.ts';
import { createContext, eachSource, type RunContext } from './context.ts';
import { digestSource } from './digest.ts';
import type { SourceResult } from './result.ts';
import { checkSource } from './source.ts';

/** All that the run needs of a source that it does not report on. */
export type Measured = Pick<SourceResult, 'name' | 'footprints' | 'checked' | 'workloads'>;

/** Measures sources that the run does not check: from the cache, or else by one render, with no probe or image lookup. */
export async function measure(sources: Source[], run: RunContext): Promise<Measured[]> {
  if (sources.length === 0) return [];
  const settings = { ...run.settings, fixes: false, traceValues: false, checkGivenValues: false };
  const brief = { ...createContext(settings, { lookUpImages: false }), policy: run.policy };
  return eachSource(sources, {}, async (source) => {
    const entry =
      (await storedEntry(await digestSource(source, run.settings), run)) ??
      (await checkSource(await digestSource(source, settings), brief));
    return entry.result;
  });
}
