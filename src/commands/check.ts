import { resolveSettings } from '../config/resolve.ts';
import { shareOf } from '../config/shard.ts';
import type { CheckOptions } from '../model/api.ts';
import type { Settings } from '../model/settings.ts';
import type { Source } from '../model/source.ts';
import type { Outcome } from '../report/types.ts';
import { discover } from '../sources/discover.ts';
import { checkSources } from './examine.ts';
import { createContext } from './run/context.ts';
import { assembleOutcome, type Results } from './run/outcome.ts';

/** Registries ration lookups, so recently changed sources get theirs first. */
async function urgency(sources: Source[], settings: Settings): Promise<((source: Source) => boolean) | undefined> {
  if (settings.offline || sources.length < 2) return undefined;
  return (await import('./base/changed.ts')).recentlyChanged(settings);
}

/** settings → discover → examine (analyze → locate → fix) → compare with the base → report */
export async function runCheck(options: CheckOptions): Promise<Outcome> {
  const settings = await resolveSettings(options);
  const context = createContext(settings);

  const { sources: found, failures, notes } = await discover(settings);
  const sources = settings.shard ? shareOf(found, settings.shard) : found;
  // Only a lone source is worth starting before the run is known to be valid.
  if (sources.length > 1) await context.validate();
  const [examined] = await Promise.all([
    checkSources(sources, context, await urgency(sources, settings)),
    context.validate(),
  ]);
  let results: Results = { sources: examined, failures, notes };

  if (settings.base !== undefined) {
    const { compareWithBase } = await import('./base/compare.ts');
    results = await compareWithBase(results, settings.base, { sources, context, options });
  }
  return assembleOutcome(results, settings);
}
