// The capacity of one cluster on one profile, and what it leaves out.
import { uniq } from 'es-toolkit';
import type { ClusterJudgement } from '../../analysis/cluster/judge.ts';
import type { Capacity, Note } from '../../model/api.ts';
import { hidesPods } from '../../model/checked.ts';
import type { PoolSum } from '../../model/cluster.ts';
import type { Resident } from '../../model/policy-input.ts';
import { hasCapacity, type Profile } from '../../model/profile.ts';
import { compareText } from '../../support/data.ts';
import { countOf, listSome } from '../../support/words.ts';
import type { Measured } from '../run/measure.ts';

const MOST_NAMED = 3;
const FIRST_RESOURCES = ['cpu', 'memory', 'pods'];

const isUnsure = ({ unsure }: Resident) => !!unsure;
const fitsNowhere = ({ placement }: Resident) => placement?.verdict !== 'idle' && placement?.pools.length === 0;

/** Why the cluster may have more pods than were added up. */
export function omissions(releases: Measured[], profile: Profile, isPartial: boolean): string[] {
  const some = (test: (release: Measured) => boolean, what: string) => {
    const names = releases.filter(test).map(({ name }) => name);
    return names.length > 0 ? `${countOf(names.length, 'release')} ${what} (${listSome(names, MOST_NAMED)})` : [];
  };
  const has = (test: (workload: Resident) => boolean) => (release: Measured) =>
    release.footprints.some((own) => own.profile === profile.name && own.workloads.some(test));
  return [
    isPartial ? 'this run does not reach all its releases' : [],
    some(({ checked }) => hidesPods(checked), 'not checked in full'),
    some(has(isUnsure), 'with values that only the cluster knows'),
    some(has(fitsNowhere), 'with pods that no pool takes'),
  ].flat();
}

/** Only for a user's own profile that gives half of what the sums take. Any other has not asked for them. */
export function whyNoTable(profiles: Profile[]): Note[] {
  const isHalfSized = (profile: Profile) =>
    profile.files?.length && !hasCapacity(profile) && profile.pools.some((own) => own.allocatable ?? own.nodes?.max);
  const names = uniq(profiles).flatMap((profile) => (isHalfSized(profile) ? profile.name : []));
  const why = 'no pool there has both `allocatable` and a largest number of `nodes`';
  return names.length > 0 ? [{ message: `No capacity table for ${listSome(names, MOST_NAMED)}: ${why}.` }] : [];
}

function inOrder(sums: PoolSum[], { pools }: Profile): PoolSum[] {
  const first = (sum: PoolSum) => pools.findIndex(({ name }) => name === sum.pools[0]);
  const rank = ({ resource }: PoolSum) => FIRST_RESOURCES.indexOf(resource) + 1 || FIRST_RESOURCES.length + 1;
  return sums.toSorted(
    (a, b) =>
      b.pools.length - a.pools.length ||
      first(a) - first(b) ||
      compareText(a.pools.join(), b.pools.join()) ||
      rank(a) - rank(b) ||
      compareText(a.resource, b.resource),
  );
}

interface Before {
  profile: Profile;
  judgement: ClusterJudgement;
}

export function capacityOf(cluster: string, profile: Profile, sums: PoolSum[], before?: Before): Capacity[] {
  return inOrder(sums, profile).flatMap(({ pools, resource, requested, allocatable }) => {
    // A pool that was added has added to its set.
    const kept = before?.profile.pools.map(({ name }) => name).filter((name) => pools.includes(name));
    const old = before?.judgement.sums.find((sum) => sum.resource === resource && sum.pools.join() === kept?.join());
    if (requested === 0 && !old?.requested) return [];
    return {
      profile: profile.name,
      cluster,
      pools,
      resource,
      requested: requested / 1000,
      allocatable: allocatable / 1000,
      before: old && old.requested / 1000,
      allocatableBefore: old && old.allocatable / 1000,
    };
  });
}
