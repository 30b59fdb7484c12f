import { resolveSettings } from '../config/resolve.ts';
import type { CheckOptions } from '../model/api.ts';
import type { Outcome } from '../report/types.ts';
import { compareWithBase } from './base/compare.ts';
import { withBase } from './base/pair.ts';
import { judgeClusters, withNews } from './cluster/clusters.ts';
import { crowdingIn } from './cluster/crowding.ts';
import { type RunContext, startRun } from './run/context.ts';
import { assembleOutcome } from './run/outcome.ts';
import { readersIn } from './run/readers.ts';
import { checkSources } from './run/sources.ts';
import { departures } from './select/departed.ts';
import { nothingChecked } from './select/nothing-checked.ts';
import { type Selection, withSelection } from './select/select.ts';

/** Lets the check of one source ask for its previous version, and whether a fix would harm the others. */
function amongOthers(selected: Selection, run: RunContext): RunContext {
  const upgrading = { ...run, previousOf: selected.versions.of };
  return { ...upgrading, readersOf: readersIn(selected, upgrading), crowdingOf: crowdingIn(selected.all, run) };
}

/** settings → find the sources → for each: digest, collect, judge, explain → judge each cluster → compare with the base → report */
export async function runCheck(options: CheckOptions): Promise<Outcome> {
  const settings = await resolveSettings(options);
  const run = await startRun(settings);
  return withSelection(settings, async (selected) => {
    const context = amongOthers(selected, run);
    const alone = await checkSources(selected.sources, context, withBase(selected.versions));
    const clusters = await judgeClusters(alone, selected, run, selected.base);
    const pairs = await withNews(alone, clusters.told, selected, context);
    const built = await run.built.review(selected.sources.length < selected.all.length);
    const compared = await compareWithBase(pairs, selected.base, run);
    const departed = await departures(pairs, selected, run);
    const unchecked = await nothingChecked(compared, selected.all, run);
    const upgrades = { notes: pairs.length > 0 ? selected.versions.notes() : [] };
    return assembleOutcome(compared, selected, [built, compared, departed, clusters, unchecked, upgrades], settings);
  });
}
