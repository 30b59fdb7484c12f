import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ImageAnswer, ImageResolver } from '../image/types.ts';
import { resultOf, type SourceResult } from '../report/result.ts';
import { programsStopped } from '../source/programs.ts';
import type { OpenSource } from '../source/types.ts';
import { cacheFolder, readCache, writeCache } from '../support/cache.ts';
import type { Assessment, Run } from '../types.ts';
import { isStorable } from './storable.ts';

const SHELF = 'results';

interface Entry {
  result: SourceResult;
  /** Which images matter is known only after rendering, so their answers are stored rather than keyed on. */
  answers: [Parameters<ImageResolver>, ImageAnswer][];
}

const asStored = <Value>(value: Value) => JSON.parse(JSON.stringify(value)) as Value;

async function storedResult(key: string | undefined, run: Run): Promise<SourceResult | undefined> {
  const stored = key === undefined ? undefined : readCache(SHELF, key);
  if (!stored) return undefined;
  const { result, answers } = JSON.parse(stored.toString()) as Entry;
  const now = await Promise.all(answers.map(async ([question]) => [question, await run.resolveImage(...question)]));
  return isDeepStrictEqual(asStored(now), answers) ? result : undefined;
}

/** The result of `examine`, from the cache when nothing that it depends on has changed. */
export async function withResultCache(
  source: OpenSource,
  run: Run,
  examine: (source: OpenSource, run: Run) => Promise<Assessment>,
): Promise<SourceResult> {
  // With nothing to look up, as on a fresh runner, the key is worked out while Helm renders.
  const mayBeThere = existsSync(cacheFolder(SHELF));
  const keying = mayBeThere ? run.resultKey(source) : setImmediate().then(() => run.resultKey(source));
  const stored = mayBeThere ? await storedResult(await keying, run) : undefined;
  if (stored) return stored;

  const answers = new Map<string, Entry['answers'][number]>();
  const resolveImage: ImageResolver = async (...asked) => {
    // The rest of the question is the container's command, which matters only to --deep.
    const question: typeof asked = run.settings.images.deep ? asked : [asked[0]];
    const answer = await run.resolveImage(...question);
    answers.set(JSON.stringify(question), [question, answer]);
    return answer;
  };
  const stoppedBefore = programsStopped();
  const [assessment, key] = await Promise.all([examine(source, { ...run, resolveImage }), keying]);
  const result = resultOf(assessment, run.settings);
  // A probe that was stopped cost the result a line or a fix, which a quieter machine would find.
  if (key !== undefined && isStorable(result, assessment, run.settings.cwd) && programsStopped() === stoppedBefore) {
    writeCache(SHELF, key, JSON.stringify({ result, answers: [...answers.values()] } satisfies Entry));
  }
  return result;
}
