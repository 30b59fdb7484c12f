import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/source.ts';
import { groupBy } from '../../support/data.ts';

// Helm is held to one process a core elsewhere; the rest of these wait for registries.
const SOURCES_AT_ONCE = Math.max(12, 2 * availableParallelism());

/** Each source's result, in the sources' order. The urgent ones are finished before any other starts. */
export async function eachSource<Result>(
  sources: Source[],
  { onProgress }: Pick<Settings, 'onProgress'>,
  work: (source: Source) => Promise<Result>,
  isUrgent: (source: Source) => boolean = () => false,
): Promise<Result[]> {
  const limit = pLimit(SOURCES_AT_ONCE);
  const results: Result[] = [];
  const batches = groupBy(sources.entries(), ([, source]) => isUrgent(source));
  let done = 0;
  for (const urgent of [true, false]) {
    await limit.map(batches.get(urgent) ?? [], async ([index, source]) => {
      results[index] = await work(source);
      onProgress?.({ done: ++done, total: sources.length, source: source.name });
    });
  }
  return results;
}
