// Whether a fix to one release would leave its cluster short. No other release is measured until a fix moves a pod.
import { memoize } from 'es-toolkit';
import { isExclusive, judgeCluster } from '../../analysis/cluster/judge.ts';
import type { CrowdingOf } from '../../analysis/context.ts';
import { levelOf } from '../../analysis/router.ts';
import type { Footprint } from '../../model/cluster.ts';
import type { Profile } from '../../model/profile.ts';
import { profilesOfSource, type Source } from '../../model/release.ts';
import type { RunContext } from '../run/context.ts';
import { measure } from '../run/measure.ts';
import { byCluster, membersOn } from './footprints.ts';

/** What the footprints take that another release could miss, as text. */
function takenOn(profile: Profile, footprints: Footprint[]): string {
  const hasCeiling = (name: string) => profile.pools.some((pool) => pool.name === name && pool.nodes?.max);
  const taken = footprints
    .filter((own) => own.profile === profile.name)
    .flatMap(({ workloads, charges }) => [
      ...workloads.flatMap(({ claims, replicas, controller }) => {
        const isLimited = controller === 'daemon' || claims?.pools.every(hasCeiling);
        return claims && (isLimited || Object.keys(claims.amounts).some(isExclusive)) ? { claims, replicas } : [];
      }),
      ...charges,
    ]);
  return JSON.stringify(taken);
}

/** `fixed` has the footprints of the releases that `fix` has changed so far. */
export function crowdingIn(all: Source[], run: RunContext, fixed = new Map<string, Footprint[]>()): CrowdingOf {
  const releasesOf = memoize((cluster: string) => measure(byCluster(all).get(cluster) ?? [], run));
  const shortagesWith = async (cluster: string, source: Source, own: Footprint[], profile: Profile) => {
    const releases = (await releasesOf(cluster)).map(({ name, footprints }) => ({
      name,
      footprints: name === source.name ? own : (fixed.get(name) ?? footprints),
    }));
    const { shortages } = await judgeCluster(cluster, membersOn(profile, releases), profile, run.policy);
    return shortages.filter(({ rule }) => levelOf(rule, profile, run.settings) !== 'off');
  };

  return async (source, before, after) => {
    for (const profile of profilesOfSource(source, run.settings)) {
      if ([takenOn(profile, before), '[]'].includes(takenOn(profile, after))) continue;
      for (const { name } of source.declared?.memberOf ?? []) {
        const shortages = await shortagesWith(name, source, after, profile);
        const old = shortages.length > 0 ? await shortagesWith(name, source, before, profile) : [];
        const fresh = shortages.find(({ rule, key }) => !old.some((own) => own.rule === rule && own.key === key));
        if (fresh) return `the change would bring ${fresh.rule} on ${profile.name} (${fresh.message})`;
      }
    }
    return undefined;
  };
}
