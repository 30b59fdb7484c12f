import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Analysis, Context } from '../../model/analysis.ts';
import type { ImageAnswer, ImageResolver } from '../../model/image.ts';
import type { OpenSource } from '../../model/source.ts';
import { cacheFolder, readCache, writeCache } from '../../support/cache.ts';
import { programsStopped } from '../../support/tools/run.ts';
import { resultOf, type SourceResult } from '../run/result.ts';
import { isStorable } from './storable.ts';

const CACHE_NAMESPACE = 'results';

interface Entry {
  result: SourceResult;
  /** Which images matter is known only after rendering, so their answers are stored rather than keyed on. */
  answers: [Parameters<ImageResolver>, ImageAnswer][];
}

const asStored = <Value>(value: Value) => JSON.parse(JSON.stringify(value)) as Value;

async function storedResult(key: string | undefined, context: Context): Promise<SourceResult | undefined> {
  const stored = key === undefined ? undefined : readCache(CACHE_NAMESPACE, key);
  if (!stored) return undefined;
  const { result, answers } = JSON.parse(stored.toString()) as Entry;
  const now = await Promise.all(answers.map(async ([question]) => [question, await context.resolveImage(...question)]));
  return isDeepStrictEqual(asStored(now), answers) ? result : undefined;
}

/** The result of `checkSource`, from the cache when nothing that it depends on has changed. */
export async function withResultCache(
  source: OpenSource,
  context: Context,
  checkSource: (source: OpenSource, context: Context) => Promise<Analysis>,
): Promise<SourceResult> {
  // With nothing to look up, as on a fresh runner, the key is worked out while Helm renders.
  const mayBeThere = existsSync(cacheFolder(CACHE_NAMESPACE));
  const keying = mayBeThere ? context.resultKey(source) : setImmediate().then(() => context.resultKey(source));
  const stored = mayBeThere ? await storedResult(await keying, context) : undefined;
  if (stored) return stored;

  const answers = new Map<string, Entry['answers'][number]>();
  const resolveImage: ImageResolver = async (...asked) => {
    // The rest of the question is the container's command, which matters only to --deep.
    const question: typeof asked = context.settings.images.deep ? asked : [asked[0]];
    const answer = await context.resolveImage(...question);
    answers.set(JSON.stringify(question), [question, answer]);
    return answer;
  };
  const stoppedBefore = programsStopped();
  const [analysis, key] = await Promise.all([checkSource(source, { ...context, resolveImage }), keying]);
  const result = resultOf(analysis, context.settings);
  // A probe that was stopped cost the result a line or a fix, which a quieter machine would find.
  if (key !== undefined && isStorable(result, analysis, context.settings.cwd) && programsStopped() === stoppedBefore) {
    writeCache(CACHE_NAMESPACE, key, JSON.stringify({ result, answers: [...answers.values()] } satisfies Entry));
  }
  return result;
}
