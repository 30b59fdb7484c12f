import { type Context, failureOf } from '../../analysis/analyze.ts';
import { ignoresForSource } from '../../analysis/policy/ignore.ts';
import { loadPolicies } from '../../analysis/policy/load.ts';
import { createImageResolver } from '../../images/resolver.ts';
import type { Failure } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import type { OpenSource, Source } from '../../model/source.ts';
import { openSource } from '../../sources/open.ts';
import { Copies } from '../../support/copies.ts';
import { once } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';

/** What all the sources of one command share. */
export type RunContext = Omit<Context, 'copies'>;

/** With `lookUpImages` off, it may fetch tools and dependencies, but asks no registry. Throws if the lock is malformed. */
export function createContext(settings: Settings, { lookUpImages = true } = {}): RunContext {
  return {
    settings,
    policy: once(() => loadPolicies(settings)),
    resolveImage: createImageResolver(lookUpImages ? settings : { ...settings, offline: true }),
  };
}

/** Rejects if a user's policy cannot be used, which is the run's fault rather than each source's. */
export async function validatePolicies({ settings, policy }: RunContext): Promise<void> {
  if (settings.policies.length > 0) await policy();
}

/** Opens a source for as long as `use` runs. Throws an InputError if it is unsafe or incomplete. */
export async function withSource<Result>(
  source: Source,
  run: RunContext,
  use: (open: OpenSource, context: Context) => Promise<Result>,
): Promise<Result> {
  const settings = { ...run.settings, ignores: ignoresForSource(run.settings.ignores, source.name) };
  const copies = new Copies();
  try {
    return await use(await openSource(source, settings), { ...run, settings, copies });
  } finally {
    await copies.remove();
  }
}

/** The failure of a source that could not be opened. Any other error is thrown on. */
export function failureOfSource({ name }: Source, error: unknown): Failure {
  if (error instanceof InputError) return failureOf(name, error);
  throw error;
}
