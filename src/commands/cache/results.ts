import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../analysis/analyze.ts';
import type { Analysis } from '../../model/analysis.ts';
import { essenceOf, type ImageAnswer, type ImageResolver } from '../../model/image.ts';
import { wholeObject } from '../../model/object.ts';
import type { OpenSource } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { readCache, writeCache } from '../../support/cache.ts';
import { isMapping } from '../../support/data.ts';
import { programsStopped } from '../../support/tools/run.ts';
import { resultOf, type SourceResult } from '../run/result.ts';
import { resultKeys } from './key.ts';

/** Shorter values, such as a port or "admin", would turn up in almost any text. */
const SHORTEST_SECRET = 6;

function secretValues({ renderings }: Analysis): string[] {
  const valuesOf = (field: unknown) => (isMapping(field) ? Object.values(field).map(String) : []);
  return renderings
    .flatMap(({ resources }) => resources.filter(({ rendered }) => rendered.reference.kind === 'Secret'))
    .flatMap(({ rendered }) => {
      const { data, stringData } = wholeObject(rendered);
      const decoded = valuesOf(data).map((text) => Buffer.from(text, 'base64').toString());
      return [...valuesOf(data), ...decoded, ...valuesOf(stringData)];
    })
    .filter(({ length }) => length >= SHORTEST_SECRET);
}

/** A message may quote a Secret, and an edit repeats the line beside it, which in a -f file may hold one. */
function mayQuoteSecret({ findings, notes }: SourceResult, analysis: Analysis): boolean {
  const { scenarios, files } = analysis.source;
  const edits = findings.flatMap(({ fix }) => fix?.edits ?? []);
  const given = scenarios.flatMap(({ valueFiles }) => valueFiles).map((file) => files.name(file));
  if (edits.some(({ file }) => given.includes(file))) return true;
  if (findings.some(({ object }) => object?.kind === 'Secret')) return true;
  const texts = [...edits.map(({ text }) => text), ...[...findings, ...notes].map(({ message }) => message)].join('\n');
  return texts !== '' && secretValues(analysis).some((value) => texts.includes(value));
}

/** Whether a result is safe to keep, and sure to hold while its key does. A failure may pass. */
function isStorable(result: SourceResult, analysis: Analysis): boolean {
  return result.failures.length === 0 && !mayQuoteSecret(result, analysis);
}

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

async function checkAndStore(key: string | undefined, source: OpenSource, context: Context, check: Check) {
  const answers = new Map<string, CacheEntry['answers'][number]>();
  const resolveImage: ImageResolver = async (...asked) => {
    const question: typeof asked = [asked[0], essenceOf(asked[1] ?? {}, context.settings.images)];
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
