import { resolveSettings } from '../config/resolve.ts';
import type { CheckOptions } from '../model/api.ts';
import type { Outcome } from '../report/types.ts';
import { compareWithBase } from './base/compare.ts';
import { departures } from './select/departed.ts';
import { openBase } from './base/open.ts';
import { withBase } from './base/pair.ts';
import type { PreviousVersions } from './base/previous.ts';
import { judgeClusters, withNews } from './cluster/clusters.ts';
import { crowdingIn } from './cluster/crowding.ts';
import { startRun } from './run/context.ts';
import { assembleOutcome } from './run/outcome.ts';
import { readersIn } from './run/readers.ts';
import { checkSources } from './run/sources.ts';
import { selectSources } from './select/select.ts';

/** settings → find the sources → for each: digest, collect, judge, explain → judge each cluster → compare with the base → report */
export async function runCheck(options: CheckOptions): Promise<Outcome> {
  const settings = await resolveSettings(options);
  const run = await startRun(settings);

  const base = settings.base === undefined ? undefined : openBase(settings.base, settings);
  let versions: PreviousVersions | undefined;
  try {
    const [selected] = await Promise.all([selectSources(settings, base), base]);
    versions = selected.versions;
    const upgrading = { ...run, previousOf: versions.of };
    const readersOf = readersIn(selected, upgrading);
    const fixing = { ...upgrading, readersOf, crowdingOf: crowdingIn(selected.all, run) };
    const alone = await checkSources(selected.sources, fixing, withBase(versions));
    const clusters = await judgeClusters(alone, selected, run, await base);
    const pairs = await withNews(alone, clusters.told, selected, fixing);
    const unchanged = selected.unchanged && selected.unchanged - (pairs.length - alone.length);
    const built = await run.built.review(selected.sources.length < selected.all.length);
    const compared = await compareWithBase(pairs, await base, run);
    const departed = await departures(pairs, selected, run, await base);
    compared.comparison?.changes.push(...departed.changes);
    const failures = [...selected.failures, ...built.failures, ...departed.failures];
    const notes = [
      ...selected.notes,
      ...built.notes,
      ...compared.notes,
      ...departed.notes,
      ...clusters.notes,
      ...(pairs.length > 0 ? versions.notes() : []),
    ];
    const manifests = selected.all.flatMap(({ kind, name }) => (kind === 'manifest' ? name : []));
    return assembleOutcome(
      { ...compared, failures, notes, unchanged, manifests, capacity: clusters.capacity },
      settings,
    );
  } finally {
    await versions?.remove();
    (await base)?.remove?.();
  }
}
