import { isMapping, type Mapping } from '../../support/data.ts';
import type { WrittenProfile } from './schema.ts';

/** These describe one file, so they are not inherited. */
const OWN_FIELDS = ['$schema', 'name', 'description', 'asOf', 'sources'];

function mergeMaps<Value extends Mapping>(base: Value, own: Value): Value {
  const merged = Object.entries(own).map(([key, value]) => {
    const inherited = base[key];
    return [key, isMapping(value) && isMapping(inherited) ? mergeMaps(inherited, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) } as Value;
}

/** Pools merge by name, maps merge, and anything else replaces what `base` has. */
export function extend(base: WrittenProfile, own: WrittenProfile): WrittenProfile {
  const pools = new Map(base.pools?.map((pool) => [pool.name, pool]));
  for (const pool of own.pools ?? []) pools.set(pool.name, mergeMaps(pools.get(pool.name) ?? pool, pool));
  const inherited = Object.fromEntries(Object.entries(base).filter(([key]) => !OWN_FIELDS.includes(key)));
  return { ...mergeMaps<WrittenProfile>(inherited, own), extends: undefined, pools: [...pools.values()] };
}
