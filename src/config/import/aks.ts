// az aks nodepool list, and Terraform's resources for the same pools
import { uniq } from 'es-toolkit';
import { isMapping, type Mapping, valueAt } from '../../support/data.ts';
import { INSTANCE_TYPE_LABEL } from '../profile/well-known.ts';
import { writtenCount, labelsAt, writtenList, mappingAt, writtenText, writtenTexts } from './fields.ts';
import {
  ARCH_ASSUMED,
  archOfAzureSize,
  nodeRange,
  PROVISIONED_POOLS_MISSING,
  type Imported,
  type ImportedPool,
} from './pools.ts';

const SPOT_TAINT = 'kubernetes.azure.com/scalesetpriority=spot:NoSchedule';
const SPOT_LABELS = { 'kubernetes.azure.com/scalesetpriority': 'spot', 'kubernetes.azure.com/priority': 'spot' };
const GPU_LABELS = { 'kubernetes.azure.com/accelerator': 'nvidia', accelerator: 'nvidia' };

/** The Azure CLI's name for each field of a Terraform resource. */
const TERRAFORM_FIELDS = {
  name: 'name',
  mode: 'mode',
  vm_size: 'vmSize',
  os_type: 'osType',
  priority: 'scaleSetPriority',
  zones: 'availabilityZones',
  node_count: 'count',
  min_count: 'minCount',
  max_count: 'maxCount',
  node_labels: 'nodeLabels',
  node_taints: 'nodeTaints',
};

/** A pool of the type VirtualMachines may mix sizes, and lists them apart. */
function sizesOf(pool: Mapping): string[] {
  const scales = Object.values(mappingAt(pool, ['virtualMachinesProfile', 'scale']) ?? {}).flat();
  return uniq(
    [writtenText(pool, ['vmSize']) ?? [], ...scales.map((scale) => writtenText(scale, ['size']) ?? [])].flat(),
  );
}

function nodesOf(pool: Mapping): ImportedPool['nodes'] {
  return pool.enableAutoScaling === true
    ? nodeRange(writtenCount(pool, ['minCount']), writtenCount(pool, ['maxCount']))
    : writtenCount(pool, ['count']);
}

/** A zone's label is its region and number, as in westus2-1. A node in no zone has the label 0. */
function zonesOf(pool: Mapping, location: string | undefined): Pick<ImportedPool, 'zones' | 'remarks'> {
  const numbers = writtenTexts(pool, ['availabilityZones']).sort();
  if (numbers.length === 0) return { zones: ['0'] };
  const region = location?.toLowerCase().replaceAll(' ', '');
  const zones = numbers.map((number) => `${region ?? 'REGION'}-${number}`);
  if (region !== undefined) return { zones };
  return { remarks: [`The input names no region. To check spread over zones, add zones: [${zones.join(', ')}].`] };
}

function poolOf(pool: Mapping, location?: string): ImportedPool {
  const lowered = (field: string) => writtenText(pool, [field])?.toLowerCase();
  const name = writtenText(pool, ['name']) ?? 'default';
  const [size, ...otherSizes] = sizesOf(pool);
  const isSpot = lowered('scaleSetPriority') === 'spot';
  const { zones, remarks = [] } = zonesOf(pool, location);
  return {
    name,
    arch: archOfAzureSize(size ?? ''),
    os: lowered('osType'),
    nodes: nodesOf(pool),
    zones,
    wellKnownLabels: 'aks',
    labels: {
      agentpool: name,
      'kubernetes.azure.com/agentpool': name,
      'kubernetes.azure.com/mode': lowered('mode') ?? 'user',
      'kubernetes.azure.com/priority': 'regular',
      ...(size && otherSizes.length === 0 && { [INSTANCE_TYPE_LABEL]: size }),
      ...(isSpot && SPOT_LABELS),
      ...(/^standard_n/i.test(size ?? '') && GPU_LABELS),
      ...labelsAt(pool, ['nodeLabels']),
    },
    taints: uniq([...writtenTexts(pool, ['nodeTaints']), ...(isSpot ? [SPOT_TAINT] : [])]),
    remarks: size === undefined ? [ARCH_ASSUMED, ...remarks] : remarks,
  };
}

export function isAksOutput(value: Mapping): boolean {
  return 'vmSize' in value || 'agentPoolProfiles' in value || valueAt(value, ['properties', 'vmSize']) !== undefined;
}

/** One pool of `az aks nodepool list`, or the cluster of `az aks show`. */
export function importAks(value: Mapping): Imported {
  const listed = 'agentPoolProfiles' in value ? writtenList(value, ['agentPoolProfiles']).filter(isMapping) : [value];
  const pools = listed.map((pool) => ({ ...pool, ...mappingAt(pool, ['properties']) }));
  const imported = pools.map((pool) => poolOf(pool, writtenText(value, ['location'])));
  const versions = [
    ...pools.map(
      (pool) => writtenText(pool, ['currentOrchestratorVersion']) ?? writtenText(pool, ['orchestratorVersion']),
    ),
    writtenText(value, ['currentKubernetesVersion']),
  ];
  const remarks = writtenText(value, ['nodeProvisioningProfile', 'mode']) === 'Auto' ? [PROVISIONED_POOLS_MISSING] : [];
  if (writtenText(value, ['sku', 'name']) !== 'Automatic') return { cloud: 'aks', pools: imported, remarks, versions };

  const isHosted = valueAt(value, ['hostedSystemProfile', 'enabled']) === true;
  const system = isHosted
    ? undefined
    : imported.find(({ name, labels }) => name !== 'hostedpool' && labels?.['kubernetes.azure.com/mode'] === 'system');
  // Under the preset's name for it, the cluster's own system pool takes that one's place.
  const renamed = imported.map((pool) => (pool === system ? { ...pool, name: 'system' } : pool));
  return { preset: system ? 'aks-automatic-classic' : 'aks-automatic', pools: renamed, versions };
}

function asCliPrintsIt(values: unknown): Mapping {
  const fields = Object.entries(TERRAFORM_FIELDS).map(([from, to]) => [to, valueAt(values, [from])] as const);
  const scales = ['auto_scaling_enabled', 'enable_auto_scaling'].some((field) => valueAt(values, [field]) === true);
  return { ...Object.fromEntries(fields), enableAutoScaling: scales };
}

export function importAksCluster(values: Mapping): Imported {
  const pools = writtenList(values, ['default_node_pool']).map((pool) => {
    const forAddOns = valueAt(pool, ['only_critical_addons_enabled']) === true;
    const reserving = forAddOns ? ['CriticalAddonsOnly=true:NoSchedule'] : [];
    const nodeTaints = [...writtenTexts(pool, ['node_taints']), ...reserving];
    return poolOf({ ...asCliPrintsIt(pool), mode: 'System', nodeTaints }, writtenText(values, ['location']));
  });
  return { cloud: 'aks', pools, versions: [writtenText(values, ['kubernetes_version'])] };
}

export function importAksPool(values: Mapping, location: string | undefined): Imported {
  const versions = [writtenText(values, ['orchestrator_version'])];
  return { cloud: 'aks', pools: [poolOf(asCliPrintsIt(values), location)], versions };
}
