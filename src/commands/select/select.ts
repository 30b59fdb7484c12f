import { difference, partition, uniq } from 'es-toolkit';
import { shareOf } from '../../config/shard.ts';
import type { Note } from '../../model/api.ts';
import { profilesOfSource, type Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { discover, type Discovery } from '../../sources/discover.ts';
import { scenarioNotes } from '../../sources/kinds/scenarios.ts';
import { type Base, type MissingBase, openBase } from '../base/open.ts';
import { PreviousVersions } from '../base/previous.ts';
import { changedSources } from './changed.ts';

export interface Selection extends Discovery {
  /** Also those of other shards, and those that are unchanged. */
  all: Source[];
  /** With --changed: those that were left out. */
  unchanged?: Source[];
  /** With --changed: the clusters that have lost a release. */
  shrunken: string[];
  base?: Base | MissingBase;
  versions: PreviousVersions;
}

function forOtherProfiles({ name, scenarios }: Source): Note {
  const own = uniq(scenarios.flatMap(({ profiles = [] }) => profiles));
  return {
    source: name,
    message: `Not checked: the config gives it only ${own.join(', ')}, and this run has none of them.`,
  };
}

function onProfiles({ sources: found, failures, notes }: Discovery, settings: Settings): Discovery {
  const [sources, elsewhere] = partition(found, (source) => profilesOfSource(source, settings).length > 0);
  const message = "No source is for this run's profiles. Choose another profile, or add it to a source's `profiles`.";
  const none = sources.length === 0 && elsewhere.length > 0 ? [{ source: '.', message }] : [];
  return { sources, failures: [...failures, ...none], notes: [...notes, ...elsewhere.map(forOtherProfiles)] };
}

/** `share` holds the sources that fall to this shard. */
async function changedSince(ref: string, share: Source[], settings: Settings, versions: PreviousVersions) {
  const shared = ref === settings.base ? versions.base : undefined;
  const base = shared ?? (await openBase(ref, settings));
  try {
    const { gone = [] } = 'why' in base ? {} : await versions.counterparts(base);
    const shrunken = uniq(gone.flatMap(({ declared }) => declared?.memberOf.map(({ name }) => name) ?? []));
    return { ...(await changedSources(share, base, settings, versions)), shrunken };
  } finally {
    if (!shared) base.remove?.();
  }
}

/** Finds the sources, keeps those that are for the run's profiles, in its shard, and changed, and lends them to `use`. */
export async function withSelection<Result>(
  settings: Settings,
  use: (selected: Selection) => Result | Promise<Result>,
) {
  const opening = settings.base === undefined ? undefined : openBase(settings.base, settings);
  let versions: PreviousVersions | undefined;
  try {
    const [discovery, base] = await Promise.all([discover(settings), opening]);
    const { sources: all, ...remarks } = onProfiles(discovery, settings);
    versions = new PreviousVersions(settings, all, base);
    const share = settings.shard ? shareOf(all, settings.shard) : all;
    const changed =
      settings.changed === undefined ? undefined : await changedSince(settings.changed, share, settings, versions);
    const { sources = share, shrunken = [], notes: unsure = [] } = changed ?? {};
    const notes = [...remarks.notes, ...sources.flatMap((one) => scenarioNotes(one, settings)), ...unsure];
    const unchanged = changed && difference(share, sources);
    return await use({ ...remarks, notes, all, sources, unchanged, shrunken, base, versions });
  } finally {
    await versions?.remove();
    (await opening)?.remove?.();
  }
}
