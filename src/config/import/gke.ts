// Terraform's resources for GKE
import { uniq } from 'es-toolkit';
import { type Mapping, valueAt } from '../../support/data.ts';
import type { WrittenProfile } from '../profile/schema.ts';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL } from '../profile/well-known.ts';
import { writtenCount, labelsAt, writtenList, mappingAt, writtenText, writtenTexts } from './fields.ts';
import { lastingTaintsAt, nodeRange, type Imported, type ImportedPool } from './pools.ts';

const ARM_TAINT = 'kubernetes.io/arch=arm64:NoSchedule';
const WINDOWS_TAINT = 'node.kubernetes.io/os=windows:NoSchedule';

const ARM_MACHINE = /^(t2a|c4a|n4a|a4x)-/;
const ZONE_NAME = /\d-[a-z]$/;
const ZONES_OF_A_REGION = 3;

/** GKE adds the toleration for its own taints to a pod that asks for such nodes. */
export function gkeTolerations(pools: ImportedPool[]): NonNullable<WrittenProfile['mutation']>['tolerations'] {
  const additions: { whenSelecting: Record<string, string>; tolerate: string }[] = [
    { whenSelecting: { [ARCH_LABEL]: 'arm64' }, tolerate: ARM_TAINT },
    { whenSelecting: { [OS_LABEL]: 'windows' }, tolerate: WINDOWS_TAINT },
  ];
  return additions.filter(({ tolerate }) => pools.some(({ taints }) => taints?.includes(tolerate)));
}

function zonesOf(values: unknown): string[] {
  const location = writtenText(values, ['location']) ?? '';
  const listed = writtenTexts(values, ['node_locations']).sort();
  return listed.length === 0 && ZONE_NAME.test(location) ? [location] : listed;
}

/** GKE counts nodes per zone, except in the total_ fields. */
function nodesOf(values: unknown, zones: number): ImportedPool['nodes'] {
  const scaling = (field: string) => writtenCount(values, ['autoscaling', 0, `${field}_node_count`]) ?? 0;
  if (scaling('total_max') > 0) return nodeRange(scaling('total_min'), scaling('total_max'));
  if (scaling('max') > 0) return nodeRange(scaling('min') * zones, scaling('max') * zones);
  const perZone = writtenCount(values, ['node_count']) ?? writtenCount(values, ['initial_node_count']);
  return perZone === undefined ? undefined : perZone * zones;
}

function poolOf(values: unknown, fallbackName: string): ImportedPool {
  const name = writtenText(values, ['name']);
  const config = mappingAt(values, ['node_config', 0]) ?? {};
  const machine = writtenText(config, ['machine_type']) ?? 'e2-medium';
  const accelerator = writtenText(config, ['guest_accelerator', 0, 'type']);
  const isArm = ARM_MACHINE.test(machine);
  const isWindows = /^windows/i.test(writtenText(config, ['image_type']) ?? '');
  const taintsArm = writtenText(config, ['taint_config', 0, 'architecture_taint_behavior']) !== 'NONE';
  const zones = zonesOf(values);
  return {
    name: name ?? fallbackName,
    arch: isArm ? 'arm64' : 'amd64',
    os: isWindows ? 'windows' : 'linux',
    nodes: nodesOf(values, zones.length || ZONES_OF_A_REGION),
    zones,
    wellKnownLabels: 'gke',
    labels: {
      ...(name && { 'cloud.google.com/gke-nodepool': name }),
      [INSTANCE_TYPE_LABEL]: machine,
      ...(config.spot === true && { 'cloud.google.com/gke-spot': 'true' }),
      ...(config.preemptible === true && { 'cloud.google.com/gke-preemptible': 'true' }),
      ...(accelerator && { 'cloud.google.com/gke-accelerator': accelerator }),
      ...labelsAt(config, ['labels']),
    },
    taints: uniq([
      ...lastingTaintsAt(config, ['taint']),
      ...lastingTaintsAt(config, ['effective_taints']),
      ...(isArm && taintsArm ? [ARM_TAINT] : []),
      ...(isWindows ? [WINDOWS_TAINT] : []),
    ]),
  };
}

/** A pool lies where its cluster does, unless it says otherwise. */
function within(cluster: Mapping | undefined, pool: unknown): Mapping {
  const own = mappingAt(pool, []);
  const location = writtenText(own, ['location']) ?? writtenText(cluster, ['location']);
  const inherited = uniq([...zonesOf({ location }), ...writtenTexts(cluster, ['node_locations'])]);
  const listed = writtenTexts(own, ['node_locations']);
  return { ...own, location, node_locations: listed.length > 0 ? listed : inherited };
}

export function importGkePool(values: Mapping, resourceName: string, cluster: Mapping | undefined): Imported {
  const pool = poolOf(within(cluster, values), resourceName);
  return { cloud: 'gke', pools: [pool], versions: [writtenText(values, ['version'])] };
}

/** `declared` names the pools that have a resource of their own; a cluster's state lists those too. */
export function importGkeCluster(values: Mapping, declared: (string | undefined)[]): Imported {
  const versions = [writtenText(values, ['master_version']) ?? writtenText(values, ['min_master_version'])];
  if (valueAt(values, ['enable_autopilot']) === true) return { pools: [], versions, preset: 'gke-autopilot' };
  const listed = writtenList(values, ['node_pool']);
  const hasDefaultPool = listed.length === 0 && values.remove_default_node_pool !== true;
  const pools = (hasDefaultPool ? [{ ...values, name: 'default-pool', node_locations: [] }] : listed)
    .filter((pool) => !declared.includes(writtenText(pool, ['name'])))
    .map((pool) => poolOf(within(values, pool), 'default-pool'));
  return { cloud: 'gke', pools, versions };
}

const GPU_MACHINE = /^(?:a[234]x?|g[24])-/;

/** GKE taints a GPU pool if the cluster has another. A plan does not show that taint. */
export function withGpuTaints(pools: ImportedPool[]): ImportedPool[] {
  const hasGpu = ({ labels = {}, wellKnownLabels }: ImportedPool) =>
    wellKnownLabels === 'gke' &&
    ('cloud.google.com/gke-accelerator' in labels || GPU_MACHINE.test(labels[INSTANCE_TYPE_LABEL] ?? ''));
  if (pools.every(hasGpu)) return pools;
  return pools.map((pool) =>
    hasGpu(pool) ? { ...pool, taints: uniq([...(pool.taints ?? []), 'nvidia.com/gpu=present:NoSchedule']) } : pool,
  );
}
