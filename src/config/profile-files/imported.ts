// Files that `profile import` reads, used as a profile or as a part of one.
import { omit } from 'es-toolkit';
import type { Location } from '../../model/api.ts';
import type { PoolLines } from '../../model/profile.ts';
import type { KeyPath } from '../../support/data.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { leavesOf } from '../../support/keys.ts';
import { documentsOf, type YamlPlace } from '../../support/yaml/place.ts';
import { importCluster } from '../import/import.ts';
import { ARCH_ASSUMED, SEVERAL_CLUSTERS } from '../import/pools.ts';
import { type ImportInput, recognise } from '../import/recognise.ts';
import type { WrittenProfile } from '../profile/schema.ts';

const HAS_OWN_FIELD = /^(?:\{\s*)?["']?(?:pools|extends)["']?\s*:/m;
const IS_OBJECT = /^(?:\{)?\s*["']?apiVersion["']?\s*:/m;

/** A broken object or Terraform's source counts too, so that the importer says what is wrong with it. */
export function isImportable(input: ImportInput): boolean {
  if (HAS_OWN_FIELD.test(input.text)) return false;
  return IS_OBJECT.test(input.text) || /\.tf(?:vars)?$/.test(input.name) || !!orNothing(() => recognise(input));
}

/** What the files say for sure. Nobody reads an import's remarks here, so what those ask to be checked is left out or refused. */
export function importedProfile(inputs: ImportInput[], isPart: boolean) {
  const { profile, remarks, lacksNodePools } = importCluster(inputs, isPart);
  if (remarks.top.includes(SEVERAL_CLUSTERS)) {
    const message = 'This describes several clusters. Run `arch-lint profile import` on it, and keep the pools of one.';
    throw new InputError(message, inputs[0] && { file: inputs[0].name });
  }
  const isAssumed = (index: number) => remarks.pools[index]?.includes(ARCH_ASSUMED);
  const pools: WrittenProfile['pools'] = profile.pools?.map((pool, index) =>
    isAssumed(index) ? omit(pool, ['arch']) : pool,
  );
  return { profile: { ...profile, pools }, lacksNodePools };
}

/** The keys that decide each aspect of a pool, in the formats that name their pools. */
const DECIDING_KEYS = {
  arch: /^(?:instance_?types?|cpuArchitecture|vm_?size|machine_type|ami_type)$/i,
  taints: /taints?$/i,
  labels: /labels$|^requirements$/i,
  nodes: /^max_?(?:size|count|node_count)$|^desiredCapacity$|^(?:node_)?count$|^replicas$/i,
};

/** The places that bear a name, by that name. */
function namedIn(document: YamlPlace): [string, YamlPlace][] {
  return leavesOf(document.value).flatMap(({ path, value }) => {
    const owner = path.slice(0, path.at(-2) === 'metadata' ? -2 : -1);
    // The cluster may bear the name of one of its pools.
    const isCluster = owner.length === 0 && document.at('kind').value !== 'NodePool' && path.length > 1;
    return /^(?:node_group_)?name$/.test(String(path.at(-1))) && !isCluster
      ? [[String(value), document.at(...owner)]]
      : [];
  });
}

function linesOf(pool: YamlPlace): PoolLines {
  const leaves = leavesOf(pool.value);
  const upTo = (keys: RegExp): KeyPath | undefined => {
    const path = leaves.find((leaf) => leaf.path.some((key) => keys.test(String(key))))?.path;
    return path?.slice(0, path.findIndex((key) => keys.test(String(key))) + 1);
  };
  const requirement = leaves.find(({ value }) => /^(?:beta\.)?kubernetes\.io\/arch$/.test(String(value)));
  const name = leaves.find(({ path }) => /^(?:metadata,)?(?:node_group_)?name$/.test(path.join()))?.path ?? [];
  const at = (keys: KeyPath = name): Location => pool.at(...keys).location();
  return {
    arch: at(requirement ? [...requirement.path.slice(0, -1), 'values'] : upTo(DECIDING_KEYS.arch)),
    taints: at(upTo(DECIDING_KEYS.taints)),
    labels: at(upTo(DECIDING_KEYS.labels)),
    nodes: at(upTo(DECIDING_KEYS.nodes)),
  };
}

/** Where the files declare each of these pools. One that no file names once, as one made of nodes, has no line. */
export function poolLinesIn(inputs: ImportInput[], pools: string[]): Record<string, PoolLines> {
  const named = inputs.flatMap((input) => orNothing(() => documentsOf(input).flatMap(namedIn)) ?? []);
  const lines = pools.flatMap((pool) => {
    const places = named.filter(([name]) => name === pool).map(([, place]) => place);
    const depth = Math.min(...places.map(({ path }) => path.length));
    const [place, rival] = places.filter((own) => own.path.length === depth && isPool(own));
    const found = place && !rival ? orNothing(() => linesOf(place)) : undefined;
    return found ? [[pool, found] as const] : [];
  });
  return Object.fromEntries(lines);
}

/** A NodePool's node class often has the same name. */
const isPool = (place: YamlPlace) => /^(?:NodePool|undefined)$/.test(String(place.at('kind').value));
