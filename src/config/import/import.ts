import { toMerged, uniq } from 'es-toolkit';
import { distinct, groupBy } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { printProfile } from '../profile/print.ts';
import { profileSchema, type WrittenProfile } from '../profile/schema.ts';
import { INSTANCE_TYPE_LABEL, NODE_POOL_LABEL } from '../profile/well-known.ts';
import { largestAllocatable } from './allocatable.ts';
import { importClusterObjects } from './cluster-objects.ts';
import { gkeTolerations, withGpuTaints } from './gke.ts';
import { importNodes } from './nodes.ts';
import { type Imported, type ImportedPool, isReserved, PROVISIONED_POOLS_MISSING } from './pools.ts';
import { type ImportInput, recognise } from './recognise.ts';

const EDIT_HINT = 'Imported by arch-lint. Save it, edit what you know better, and pass it to --profile.';
const SIZE_HINT = 'Node sizes are not checked. To check them, give each pool allocatable: {cpu: 3860m, memory: 12Gi}.';

/** Azure spells its sizes in either case. */
function machinesOf({ labels = {}, requirements = [] }: ImportedPool): string[] {
  const listed = requirements.find(({ key, operator }) => key === INSTANCE_TYPE_LABEL && operator === 'In')?.values;
  return [labels[INSTANCE_TYPE_LABEL] ?? listed ?? []].flat().map((type) => type.toLowerCase());
}

/** A declared pool says more than the nodes that it has now. They add a provisioner's count, or a fixed size. */
function informedBy(running: ImportedPool[], pool: ImportedPool): ImportedPool {
  const { nodes, labels = {} } = pool;
  if (NODE_POOL_LABEL in labels) {
    if (typeof nodes !== 'object') return pool;
    const min = running.reduce((sum, each) => sum + (typeof each.nodes === 'object' ? (each.nodes.min ?? 0) : 0), 0);
    return { ...pool, nodes: { ...nodes, min: Math.min(min, nodes.max ?? min) } };
  }
  // A machine that no node shows may be larger.
  const [machines, seen] = [machinesOf(pool), running.flatMap(machinesOf)];
  const areAllSeen = seen.length > 0 ? machines.every((type) => seen.includes(type)) : machines.length === 1;
  if (machines.length === 0 || !areAllSeen) return pool;
  return { ...pool, allocatable: largestAllocatable(running.map(({ allocatable = {} }) => allocatable)) };
}

function combine(declared: ImportedPool[], observed: ImportedPool[]): ImportedPool[] {
  const running = groupBy(observed, ({ name }) => name);
  const pools = declared.map((pool) => informedBy(running.get(pool.name) ?? [], pool));
  const names = new Set(declared.map(({ name }) => name));
  return [...distinct(pools), ...observed.filter(({ name }) => !names.has(name))];
}

/** Namesakes are told apart by arch where that is enough, else by number. */
function withDistinctNames(pools: ImportedPool[]): ImportedPool[] {
  const taken = new Set(pools.map(({ name }) => name));
  const free = (name: string, number = 1): string => {
    const numbered = `${name}-${number}`;
    return taken.has(numbered) ? free(name, number + 1) : numbered;
  };
  return [...groupBy(pools, ({ name }) => name).values()].flatMap((namesakes) => {
    if (namesakes.length === 1) return namesakes;
    const byArch = namesakes.map(({ name, arch }) => [name, arch].flat().join('-'));
    const archTells = uniq(byArch).length === namesakes.length && !byArch.some((name) => taken.has(name));
    return namesakes.map((pool, index) => {
      const name = (archTells ? byArch[index] : undefined) ?? free(pool.name);
      taken.add(name);
      return { ...pool, name };
    });
  });
}

/** A control plane is never older than its newest node. */
function newestVersion(parts: Imported[]): string | undefined {
  const minors = parts.flatMap(({ versions = [] }) =>
    versions.flatMap((text) => /^v?1\.(\d+)/.exec(text ?? '')?.[1] ?? []),
  );
  return minors.length > 0 ? `1.${Math.max(...uniq(minors).map(Number))}` : undefined;
}

function mutationOf(parts: Imported[], pools: ImportedPool[]): WrittenProfile['mutation'] {
  const clouds = parts.flatMap(({ cloud }) => cloud ?? []);
  if (clouds.length === 0) return undefined;
  return { extendedResourceTolerations: true, tolerations: clouds.includes('gke') ? gkeTolerations(pools) : undefined };
}

function validated(pool: ImportedPool): ImportedPool {
  const { remarks, os, ...fields } = pool;
  const allocatable = Object.keys(pool.allocatable ?? {}).length > 0 ? pool.allocatable : undefined;
  const reserved = isReserved(pool) || undefined;
  const written = { ...fields, os: os === 'linux' ? undefined : os, allocatable, reserved };
  const { data, error } = profileSchema.safeParse({ pools: [written] });
  const [valid] = data?.pools ?? [];
  if (valid) return { ...valid, remarks };
  const faults = error?.issues.map(({ path }) => path.slice(2).join('.')).join(', ');
  throw new InputError(
    `The pool ${JSON.stringify(pool.name)} has values that no cluster would, under: ${faults}. Export it again.`,
  );
}

function gapsIn(pools: ImportedPool[]): string[] {
  const lacksSizes = pools.some((pool) => !pool.allocatable && !pool.labels?.[NODE_POOL_LABEL]);
  const allReserved = pools.length > 0 && pools.every(isReserved);
  return [...(allReserved ? [PROVISIONED_POOLS_MISSING] : []), ...(lacksSizes ? [SIZE_HINT] : [])];
}

function recogniseOrBlame(input: ImportInput): ReturnType<typeof recognise> {
  try {
    return recognise(input);
  } catch (error) {
    throw error instanceof InputError && !error.location ? new InputError(error.message, { file: input.name }) : error;
  }
}

/** The cluster that these inputs describe together, with remarks. As a part of a profile, they need name no node. */
export function importCluster(inputs: ImportInput[], isPart = false) {
  const recognised = inputs.map(recogniseOrBlame);
  const declared = recognised.flatMap((each) => each.declared);
  const nodes = recognised.flatMap((each) => each.nodes);
  const observed = nodes.length > 0 ? [importNodes(nodes)] : [];
  const objects = recognised.flatMap((each) => each.objects);
  const parts = [...declared, ...observed, ...(objects.length > 0 ? [importClusterObjects(objects)] : [])];
  if (!isPart && !parts.some(({ pools, preset }) => pools.length > 0 || preset))
    throw new InputError(
      'This says nothing of the nodes. Import it together with `kubectl get nodes -o json`.',
      inputs[0] && { file: inputs[0].name },
    );
  const poolsIn = (list: Imported[]) => list.flatMap(({ pools }) => pools);
  const pools = withDistinctNames(combine(withGpuTaints(poolsIn(declared)), poolsIn(observed))).map(validated);

  const profile: WrittenProfile = {
    version: 1,
    extends: parts.find(({ preset }) => preset)?.preset,
    kubernetesVersion: newestVersion(parts),
    pools: pools.map((pool) => ({ ...pool, remarks: undefined })),
    ...parts.reduce((all, { fields = {} }) => toMerged(all, fields), {}),
    mutation: mutationOf(parts, pools),
  };
  const top = uniq([EDIT_HINT, ...parts.flatMap(({ remarks = [] }) => remarks), ...gapsIn(pools)]);
  const provisions = [...parts, ...poolsIn(observed)].some(({ remarks }) =>
    remarks?.includes(PROVISIONED_POOLS_MISSING),
  );
  return {
    profile: withoutEmpties(profile),
    remarks: { top, pools: pools.map(({ remarks = [] }) => remarks) },
    lacksNodePools: provisions && !poolsIn(declared).some(({ labels = {} }) => NODE_POOL_LABEL in labels),
  };
}

/** The text of a commented profile for that cluster. */
export function importProfile(inputs: ImportInput[]): string {
  const { profile, remarks } = importCluster(inputs);
  return printProfile(profile, remarks);
}

/** An import knows nothing of what it leaves empty. */
function withoutEmpties(profile: WrittenProfile): WrittenProfile {
  const isEmpty = (value: unknown) => typeof value === 'object' && value !== null && Object.keys(value).length === 0;
  const prune = (_: string, value: unknown) => (isEmpty(value) ? undefined : value);
  return JSON.parse(JSON.stringify(profile), prune) as WrittenProfile;
}
