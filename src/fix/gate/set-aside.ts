// A value that several pods share lets them all onto a tainted pool, though only one may have needed it.
import type { Placed } from '../../model/analysis.ts';
import type { Pool } from '../../model/profile.ts';
import { groupBy } from '../../support/data.ts';

export interface Newcomer extends Placed {
  pool: Pool;
}

const idOf = ({ profile, rendering, resource, workload }: Placed) =>
  JSON.stringify([profile, rendering.release.scenario, resource.rendered.reference, workload.part]);

/** A DaemonSet is meant for every pool. */
const needsNoOtherPool = ({ pools, verdict, workload }: Placed) =>
  pools.length > 0 && verdict !== 'cannot-start' && workload.controller !== 'daemon';

/** The pods that had somewhere to run, each with a pool that it gains. The platform's pool is open to any add-on. */
export function newcomersOf(before: Placed[], after: Placed[]): Newcomer[] {
  const changed = groupBy(after, idOf);
  return before.filter(needsNoOtherPool).flatMap((old) => {
    const gained = changed.get(idOf(old))?.[0].pools.filter((name) => !old.pools.includes(name)) ?? [];
    const pools = old.rendering.profiles.find(({ name }) => name === old.profile)?.pools ?? [];
    return pools.filter(({ name, reserved }) => gained.includes(name) && !reserved).map((pool) => ({ ...old, pool }));
  });
}
