import type { Member } from '../../model/cluster.ts';
import type { Profile } from '../../model/profile.ts';
import type { Source } from '../../model/release.ts';
import { groupBy } from '../../support/data.ts';
import type { Measured } from '../run/measure.ts';

export function byCluster(sources: Iterable<Source>): Map<string, Source[]> {
  const all = [...sources].flatMap((source) => source.declared?.memberOf.map(({ name }) => ({ name, source })) ?? []);
  return new Map([...groupBy(all, ({ name }) => name)].map(([name, own]) => [name, own.map(({ source }) => source)]));
}

export const membersOn = (profile: Profile, releases: Pick<Measured, 'name' | 'footprints'>[]): Member[] =>
  releases.flatMap(({ name, footprints }) =>
    footprints.filter((own) => own.profile === profile.name).map((own) => ({ ...own, source: name })),
  );
