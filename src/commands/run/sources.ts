// The loop over a run's sources.
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { isInside } from '../../support/paths.ts';
import { filesChangedSince } from '../../support/tools/git.ts';
import { checkoutOf, eachSource, type RunContext } from './context.ts';
import { digestSource, withPrevious } from './digest.ts';
import type { SourceResult } from './result.ts';
import { checkSource } from './source.ts';

/** A source's result today and, if it has a counterpart there, at the base. */
export interface Pair {
  source: Source;
  now: SourceResult;
  then?: SourceResult;
  /** Its own files, declaration and scenarios are the base's. */
  isUntouched?: boolean;
}

function touches(changedFiles: string[], source: Source): boolean {
  const inputs = [source.path, ...source.scenarios.flatMap(({ valueFiles }) => valueFiles)];
  return changedFiles.some((file) => inputs.some((input) => file.startsWith(input) && isInside(input, file)));
}

/** The sources changed since the base, else since HEAD's parent. Registries ration lookups; these go first. */
async function recentlyChanged(sources: Source[], settings: Settings): Promise<(source: Source) => boolean> {
  const root = settings.offline || sources.length < 2 ? undefined : checkoutOf(settings);
  const changed = root
    ? ((await filesChangedSince(root, settings.base ?? 'HEAD~1')) ?? (await filesChangedSince(root, 'HEAD')))
    : [];
  return (source) => touches(changed ?? [], source);
}

/** Checks a source together with its counterpart at the base; nothing if it has none. */
export type CheckWithBase = (source: Source, run: RunContext) => Promise<Pair | undefined>;

export async function checkSources(sources: Source[], run: RunContext, checkWithBase?: CheckWithBase): Promise<Pair[]> {
  const checkAlone = async (source: Source): Promise<Pair> => {
    const digested = withPrevious(await digestSource(source, run.settings), await run.previousOf?.(source));
    return { source, now: (await checkSource(digested, run)).result };
  };
  const check = async (source: Source) => (await checkWithBase?.(source, run)) ?? checkAlone(source);
  return eachSource(sources, run.settings, check, await recentlyChanged(sources, run.settings));
}
