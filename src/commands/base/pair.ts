// Checks each source together with its namesake at the base.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { sha256 } from '../../support/cache.ts';
import { readText } from '../../support/disk.ts';
import { hasSameAnswers } from '../run/cache.ts';
import { eachSource, type RunContext } from '../run/context.ts';
import { digestSource } from '../run/digest.ts';
import type { SourceResult } from '../run/result.ts';
import { checkSource } from '../run/source.ts';
import { recentlyChanged } from './changed.ts';
import { type Base, earlierSources, type MissingBase } from './open.ts';

/** A source's result today and, if it has a namesake there, at the base. */
export interface Pair {
  source: Source;
  now: SourceResult;
  then?: SourceResult;
  /** Its own files, declaration and scenarios are the base's. */
  isUntouched?: boolean;
}

/** All that the answers about images depend on. */
function imageFacts({ images: { lockFile, ...others } }: Settings): unknown {
  return [others, existsSync(lockFile) && readText(lockFile)];
}

function runAtBase({ run: own }: Base, { settings, policy, resolveImage }: RunContext): RunContext {
  // A built image that only the base asks for must not pass for used.
  const sharesImages =
    settings.images.built.length === 0 && isDeepStrictEqual(imageFacts(own.settings), imageFacts(settings));
  return { ...own, policy, resolveImage: sharesImages ? resolveImage : own.resolveImage };
}

async function checkPair(source: Source, run: RunContext, earlier: Source, baseRun: RunContext): Promise<Pair> {
  const [head, base] = await Promise.all([digestSource(source, run.settings), digestSource(earlier, baseRun.settings)]);
  const isUntouched = head.digest.own === base.digest.own;
  if (head.digest.whole === base.digest.whole) {
    const now = await checkSource(head, run);
    if (await hasSameAnswers(now, baseRun)) return { source, now: now.result, then: now.result, isUntouched };
  }
  const then = await checkSource(base, baseRun);
  const { checked, placements } = then.result;
  // What became of the base decides levels here, so it is among the inputs.
  const digest = { ...head.digest, whole: sha256(JSON.stringify([head.digest.whole, checked, placements])) };
  const now = await checkSource({ ...head, digest }, { ...run, base: { checked, placements } });
  return { source, now: now.result, then: then.result, isUntouched };
}

/** Checks each source. One whose digest is the same at the base is checked once, for both. */
export async function checkSources(sources: Source[], run: RunContext, base?: Base | MissingBase): Promise<Pair[]> {
  const atBase = base && 'run' in base && { sources: await earlierSources(base, sources), run: runAtBase(base, run) };
  const check = async (source: Source): Promise<Pair> => {
    const earlier = atBase && atBase.sources.get(source.name);
    if (earlier) return checkPair(source, run, earlier, atBase.run);
    return { source, now: (await checkSource(await digestSource(source, run.settings), run)).result };
  };
  return eachSource(sources, run.settings, check, await recentlyChanged(sources, run.settings));
}
