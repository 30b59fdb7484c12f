import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../analysis/analyze.ts';
import type { Analysis } from '../../model/analysis.ts';
import type { ImageAnswer, ImageResolver } from '../../model/image.ts';
import type { Settings } from '../../model/settings.ts';
import type { OpenSource } from '../../model/source.ts';
import { readCache, writeCache } from '../../support/cache.ts';
import { programsStopped } from '../../support/tools/run.ts';
import { resultOf, type SourceResult } from '../run/result.ts';
import { resultKeys } from './key.ts';
import { isStorable } from './storable.ts';

const CACHE_NAMESPACE = 'results';

interface CacheEntry {
  result: SourceResult;
  /** Which images matter is known only after rendering, so their answers are stored rather than keyed on. */
  answers: [Parameters<ImageResolver>, ImageAnswer][];
}

const asStored = <Value>(value: Value) => JSON.parse(JSON.stringify(value)) as Value;

async function storedResult(key: string | undefined, context: Context): Promise<SourceResult | undefined> {
  const stored = key === undefined ? undefined : readCache(CACHE_NAMESPACE, key);
  if (!stored) return undefined;
  const { result, answers } = JSON.parse(stored.toString()) as CacheEntry;
  const now = await Promise.all(answers.map(async ([question]) => [question, await context.resolveImage(...question)]));
  return isDeepStrictEqual(asStored(now), answers) ? result : undefined;
}

type Check = (source: OpenSource, context: Context) => Promise<Analysis>;

/** Gives the result of `check`, from the cache when nothing that it depends on has changed. */
export function resultCache(settings: Settings) {
  const keyOf = resultKeys(settings);
  return async (source: OpenSource, context: Context, check: Check): Promise<SourceResult> => {
    const key = await keyOf(source);
    return (await storedResult(key, context)) ?? checkAndStore(key, source, context, check);
  };
}

async function checkAndStore(
  key: string | undefined,
  source: OpenSource,
  context: Context,
  check: Check,
): Promise<SourceResult> {
  const answers = new Map<string, CacheEntry['answers'][number]>();
  const resolveImage: ImageResolver = async (...asked) => {
    // The rest of the question is the container's command, which matters only to --deep.
    const question: typeof asked = context.settings.images.deep ? asked : [asked[0]];
    const answer = await context.resolveImage(...question);
    answers.set(JSON.stringify(question), [question, answer]);
    return answer;
  };
  const stoppedBefore = programsStopped();
  const analysis = await check(source, { ...context, resolveImage });
  const result = resultOf(analysis, context.settings);
  // A probe that was stopped cost the result a line or a fix, which a quieter machine would find.
  if (key !== undefined && isStorable(result, analysis) && programsStopped() === stoppedBefore) {
    writeCache(CACHE_NAMESPACE, key, JSON.stringify({ result, answers: [...answers.values()] } satisfies CacheEntry));
  }
  return result;
}
