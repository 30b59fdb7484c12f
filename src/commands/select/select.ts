import path from 'node:path';
import { uniq } from 'es-toolkit';
import { shareOf } from '../../config/shard.ts';
import type { Note } from '../../model/api.ts';
import { profilesOfSource, type Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { discover, type Discovery } from '../../sources/discover.ts';
import { scenarioNotes } from '../../sources/kinds/scenarios.ts';
import { type Base, type MissingBase, openBase } from '../base/open.ts';
import { PreviousVersions } from '../base/previous.ts';
import { changedSources } from './changed.ts';

export interface Selection extends Omit<Discovery, 'skipped'> {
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

const KEPT =
  'It is checked only because the base checked it: the search now skips it. Name it under `sources` in the config, or list it under `exclude`.';

/** What the base checked and the search now passes over, as it does manifests once it finds a chart. */
async function keptFromBase({ sources, skipped }: Discovery, base: Base | MissingBase | undefined, settings: Settings) {
  if (!base || 'why' in base) return [];
  const names = new Set(sources.map(({ name }) => name));
  const gone = [...base.sources.values()].filter(({ name, declared }) => !declared && !names.has(name));
  const places = new Set(gone.map((source) => path.join(base.root, path.relative(base.tree, source.path))));
  const paths = skipped.filter((where) => places.has(where));
  const named = paths.length > 0 ? await discover({ ...settings, paths, archTables: [] }) : undefined;
  return named?.sources.filter(({ name }) => !names.has(name)) ?? [];
}

function clustersThatLost(base: Base | MissingBase, sources: Source[]): string[] {
  const names = new Set(sources.map(({ name }) => name));
  const gone = 'why' in base ? [] : [...base.sources.values()].filter(({ name }) => !names.has(name));
  return uniq(gone.flatMap(({ declared }) => declared?.memberOf.map(({ name }) => name) ?? []));
}

async function changedSince(ref: string, sources: Source[], settings: Settings, versions: PreviousVersions) {
  const shared = ref === settings.base ? versions.base : undefined;
  const base = shared ?? (await openBase(ref, settings));
  const changed = await changedSources(sources, base, settings, versions).finally(shared ? undefined : base.remove);
  return { ...changed, shrunken: clustersThatLost(base, sources) };
}

/** Finds the sources, and keeps those that are for the run's profiles, in its shard, and changed. `base` is that of --base. */
export async function selectSources(settings: Settings, base?: Promise<Base | MissingBase>): Promise<Selection> {
  const discovery = await discover(settings);
  const kept = await keptFromBase(discovery, await base, settings);
  const found = [...discovery.sources, ...kept];
  const { failures, notes } = discovery;
  const hasProfile = (source: Source) => profilesOfSource(source, settings).length > 0;
  const all = found.filter(hasProfile);
  const elsewhere = found.filter((source) => !hasProfile(source)).map(forOtherProfiles);
  if (all.length === 0 && elsewhere.length > 0) {
    const message = "No source is for this run's profiles. Choose another profile, or add it to a source's `profiles`.";
    failures.push({ source: '.', message });
  }
  const share = settings.shard ? shareOf(all, settings.shard) : all;
  const versions = new PreviousVersions(settings, all, await base);
  const changed =
    settings.changed === undefined ? undefined : await changedSince(settings.changed, share, settings, versions);
  const sources = changed?.sources ?? share;
  return {
    all,
    sources,
    versions,
    failures,
    notes: [
      ...notes,
      ...kept.map(({ name }) => ({ source: name, message: KEPT })),
      ...elsewhere,
      ...sources.flatMap((one) => scenarioNotes(one, settings)),
      ...(changed?.notes ?? []),
    ],
    shrunken: changed?.shrunken ?? [],
    unchanged: changed && share.length - sources.length,
  };
}
