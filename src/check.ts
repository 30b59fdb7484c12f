import type { CheckOptions } from './api.ts';
import { examineAll } from './examine.ts';
import { assembleOutcome, type Results } from './report/outcome.ts';
import type { Outcome } from './report/types.ts';
import { startRun } from './run.ts';
import { resolveSettings } from './settings/resolve.ts';
import { shareOf } from './settings/shard.ts';
import type { Settings } from './settings/types.ts';
import { discover } from './source/discover.ts';
import type { Source } from './source/types.ts';

/** Registries ration lookups, so recently changed sources get theirs first. */
async function urgency(sources: Source[], settings: Settings): Promise<((source: Source) => boolean) | undefined> {
  if (settings.offline || sources.length < 2) return undefined;
  return (await import('./base/git.ts')).recentlyChanged(settings);
}

/** settings → discover → examine (assess → locate → fix) → compare with the base → report */
export async function runCheck(options: CheckOptions): Promise<Outcome> {
  const settings = await resolveSettings(options);
  const run = startRun(settings);

  const { sources: found, failures, notes } = await discover(settings);
  const sources = settings.shard ? shareOf(found, settings.shard) : found;
  // Only a lone source is worth starting before the run is known to be valid.
  if (sources.length > 1) await run.validate();
  const [examined] = await Promise.all([examineAll(sources, run, await urgency(sources, settings)), run.validate()]);
  let results: Results = { sources: examined, failures, notes };

  if (settings.base !== undefined) {
    const { compareWithBase } = await import('./base/compare.ts');
    results = await compareWithBase(results, settings.base, { sources, run, options });
  }
  return assembleOutcome(results, settings);
}
