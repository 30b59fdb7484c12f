import { type Context, failureOf, rulesOf } from '../../analysis/context.ts';
import { judge } from '../../analysis/judge.ts';
import { explain } from '../../fix/explain.ts';
import type { OpenSource } from '../../model/release.ts';
import { collect } from '../../probe/collect.ts';
import { InputError } from '../../support/errors.ts';
import { programsStopped } from '../../support/tools/run.ts';
import { notingAnswers } from './answers.ts';
import { type CacheEntry, readEntry, writeEntry } from './cache.ts';
import { failureOfSource, type RunContext, withOpenSource } from './context.ts';
import type { Digested } from './digest.ts';
import { failedResult, resultOf, type SourceResult } from './result.ts';

/** collect → judge → explain */
async function checkOpenSource(source: OpenSource, context: Context): Promise<SourceResult> {
  const collected = await collect(source, context);
  const judgement = judge(collected, context.around, await rulesOf(context));
  const { analysis } = await explain(collected, judgement, context);
  return resultOf(analysis, context.settings);
}

/** Checks a source, unless the cache has its result. One that cannot be opened holds up no other. */
export async function checkSource(digested: Digested, run: RunContext): Promise<CacheEntry> {
  const { source, open } = digested;
  const { noting, answers } = notingAnswers(run);
  if (open instanceof InputError) return { result: failedResult(failureOf(source.name, open)), answers: answers() };
  const stored = await readEntry(digested, run);
  if (stored) return stored;

  const stoppedBefore = programsStopped();
  const previousOf = () => Promise.resolve(digested.previous);
  const result = await withOpenSource(open, { ...noting, previousOf }, checkOpenSource).catch((error: unknown) =>
    failedResult(failureOfSource(source, error)),
  );
  const entry = { result, answers: answers() };
  // A failure may pass, and a probe that was stopped cost a line or a fix, which a quieter machine would find.
  if (result.failures.length === 0 && programsStopped() === stoppedBefore) await writeEntry(digested, entry, run);
  return entry;
}
