import { partition, uniq } from 'es-toolkit';
import { shareOf } from '../../config/shard.ts';
import type { Note } from '../../model/api.ts';
import { profilesOfSource, type Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { discover, type Discovery } from '../../sources/discover.ts';
import { scenarioNotes } from '../../sources/kinds/scenarios.ts';
import { type Base, goneSince, type MissingBase, openBase } from '../base/open.ts';
import { PreviousVersions } from '../base/previous.ts';
import { changedSources } from './changed.ts';

export interface Selection extends Discovery {
  /** Also those of other shards, and those that are unchanged. */
  all: Source[];
  /** With --changed: how many were left out. */
  unchanged?: number;
  /** With --changed: the clusters that have lost a release. */
  shrunken: string[];
  /** Whoever selects removes them afterwards. */
  versions: PreviousVersions;
}

function forOtherProfiles({ name, scenarios }: Source): Note {
  const own = uniq(scenarios.flatMap(({ profiles = [] }) => profiles));
  return {
    source: name,
    message: `Not checked: the config gives it only ${own.join(', ')}, and this run has none of them.`,
  };
}

/** `share` is the part of `all` that falls to this shard. */
async function changedSince(
  ref: string,
  share: Source[],
  all: Source[],
  settings: Settings,
  versions: PreviousVersions,
) {
  const shared = ref === settings.base ? versions.base : undefined;
  const base = shared ?? (await openBase(ref, settings));
  try {
    const gone = 'why' in base ? [] : await goneSince(base, all);
    const shrunken = uniq(gone.flatMap(({ declared }) => declared?.memberOf.map(({ name }) => name) ?? []));
    return { ...(await changedSources(share, base, settings, versions)), shrunken };
  } finally {
    if (!shared) base.remove?.();
  }
}

/** Finds the sources, and keeps those that are for the run's profiles, in its shard, and changed. `base` is that of --base. */
export async function selectSources(settings: Settings, base?: Promise<Base | MissingBase>): Promise<Selection> {
  const { sources: found, failures, notes } = await discover(settings);
  const [all, elsewhere] = partition(found, (source) => profilesOfSource(source, settings).length > 0);
  if (all.length === 0 && elsewhere.length > 0) {
    const message = "No source is for this run's profiles. Choose another profile, or add it to a source's `profiles`.";
    failures.push({ source: '.', message });
  }
  const share = settings.shard ? shareOf(all, settings.shard) : all;
  const versions = new PreviousVersions(settings, all, await base);
  const changed =
    settings.changed === undefined ? undefined : await changedSince(settings.changed, share, all, settings, versions);
  const sources = changed?.sources ?? share;
  return {
    all,
    sources,
    versions,
    failures,
    notes: [
      ...notes,
      ...elsewhere.map(forOtherProfiles),
      ...sources.flatMap((one) => scenarioNotes(one, settings)),
      ...(changed?.notes ?? []),
    ],
    shrunken: changed?.shrunken ?? [],
    unchanged: changed && share.length - sources.length,
  };
}
