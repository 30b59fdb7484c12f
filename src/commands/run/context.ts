import { availableParallelism } from 'node:os';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type Context, failureOf } from '../../analysis/context.ts';
import { loadPolicies } from '../../analysis/policy/evaluate.ts';
import { ignoresForSource } from '../../analysis/policy/ignore.ts';
import { BuiltImages } from '../../images/built/built-images.ts';
import { createImageResolver } from '../../images/resolver.ts';
import type { Surroundings } from '../../model/analysis.ts';
import type { Failure } from '../../model/api.ts';
import { type OpenSource, profilesOfSource, type Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import type { PreviousVersion } from '../../model/upgrade.ts';
import { openSource } from '../../sources/open.ts';
import { groupBy, once } from '../../support/data.ts';
import { asInputError } from '../../support/errors.ts';
import { gitTopLevel } from '../../support/paths.ts';
import { Copies } from '../../support/scratch.ts';

/** What all the sources of one command share. */
export type RunContext = Omit<Context, 'copies' | 'around'> &
  Pick<Surroundings, 'base'> & {
    built: BuiltImages;
    previousOf?: (source: Source) => Promise<PreviousVersion | undefined>;
  };

/** With `lookUpImages` off, it asks no registry but may fetch tools and dependencies. */
export function createContext(settings: Settings, { lookUpImages = true } = {}): RunContext {
  const built = new BuiltImages(settings);
  const resolveImage = createImageResolver(lookUpImages ? settings : { ...settings, offline: true }, built);
  return { settings, built, policy: once(() => loadPolicies(settings)), resolveImage };
}

/** Rejects if a user's policy or built image cannot be used, which is the run's fault rather than each source's. */
export async function startRun(settings: Settings): Promise<RunContext> {
  const run = createContext(settings);
  await run.built.open();
  if (settings.policies.length > 0) await run.policy();
  return run;
}

type Use<Result> = (open: OpenSource, context: Context) => Promise<Result>;

/** Opens a source for `use`. Throws an InputError if it is unsafe or incomplete. */
export async function withSource<Result>(source: Source, run: RunContext, use: Use<Result>): Promise<Result> {
  return withOpenSource(await openSource(source, run.settings), run, use);
}

/** Gives a source a context of its own for as long as `use` runs. */
export async function withOpenSource<Result>(source: OpenSource, run: RunContext, use: Use<Result>): Promise<Result> {
  const ignores = ignoresForSource(run.settings.ignores, source.name);
  const settings = { ...run.settings, ignores, profiles: profilesOfSource(source, run.settings) };
  const copies = new Copies();
  try {
    return await use(source, {
      ...run,
      settings,
      copies,
      documents: new Map(),
      renders: run.renders ?? new Map(),
      around: {
        shared: (await source.declared?.neighbours()) ?? [],
        base: run.base,
        cluster: source.news,
        previous: await run.previousOf?.(source),
      },
    });
  } finally {
    await copies.remove();
  }
}

/** Without what tells a release from its namesakes, which changes as they come and go. */
export const plainName = ({ name }: Source) => name.replace(/ \(.*/, '');

/** The failure of a source that could not be opened. Any other error is thrown on. */
export function failureOfSource({ name }: Source, error: unknown): Failure {
  return failureOf(name, asInputError(error));
}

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
      // Sources from the cache wait for nothing, and would keep one that waits for Helm from going on.
      await setImmediate();
      results[index] = await work(source);
      onProgress?.({ done: ++done, total: sources.length, source: source.name });
    });
  }
  return results;
}

/** The checkout that the run is about; in a workflow it may lie below the working directory. */
export function checkoutOf({ cwd, paths }: Settings): string | undefined {
  return [cwd, ...paths.filter((item) => path.isAbsolute(item))].map(gitTopLevel).find(Boolean);
}
