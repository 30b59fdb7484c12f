import type { Member } from '../../model/cluster.ts';
import type { Profile } from '../../model/profile.ts';
import type { Source } from '../../model/release.ts';
import { groupBy } from '../../support/data.ts';
import { storedEntry } from '../run/cache.ts';
import { createContext, eachSource, type RunContext } from '../run/context.ts';
import { digestSource } from '../run/digest.ts';
import type { SourceResult } from '../run/result.ts';
import { checkSource } from '../run/source.ts';

/** All that the cluster needs of a release. */
export type Measured = Pick<SourceResult, 'name' | 'footprints' | 'checked'>;

export function byCluster(sources: Iterable<Source>): Map<string, Source[]> {
  const all = [...sources].flatMap((source) => source.declared?.memberOf.map(({ name }) => ({ name, source })) ?? []);
  return new Map([...groupBy(all, ({ name }) => name)].map(([name, own]) => [name, own.map(({ source }) => source)]));
}

export const membersOn = (profile: Profile, releases: Omit<Measured, 'checked'>[]): Member[] =>
  releases.flatMap(({ name, footprints }) =>
    footprints.filter((own) => own.profile === profile.name).map((own) => ({ ...own, source: name })),
  );

/** Measures releases that the run does not check: from the cache, or else by one render, with no probe or image lookup. */
export async function measure(sources: Source[], run: RunContext): Promise<Measured[]> {
  if (sources.length === 0) return [];
  const settings = { ...run.settings, fixes: false, traceValues: false, checkGivenValues: false };
  const brief = { ...createContext(settings, { lookUpImages: false }), policy: run.policy };
  return eachSource(sources, {}, async (source) => {
    const entry =
      (await storedEntry(await digestSource(source, run.settings), run)) ??
      (await checkSource(await digestSource(source, settings), brief));
    return entry.result;
  });
}
