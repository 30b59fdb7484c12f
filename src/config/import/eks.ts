// Terraform's resources for EKS
import { type Mapping, valueAt } from '../../support/data.ts';
import { INSTANCE_TYPE_LABEL } from '../profile/well-known.ts';
import { writtenCount, labelsAt, writtenText, writtenTexts } from './fields.ts';
import {
  ARCH_ASSUMED,
  archOfAwsType,
  lastingTaintsAt,
  nodeRange,
  PROVISIONED_POOLS_MISSING,
  type Imported,
  type ImportedPool,
} from './pools.ts';

function archOf(image: string, [type]: string[]): string | undefined {
  if (image.includes('ARM_64')) return 'arm64';
  if (image.includes('x86_64')) return 'amd64';
  return type === undefined ? undefined : archOfAwsType(type);
}

export function importEksNodeGroup(values: Mapping, resourceName: string): Imported {
  const name = writtenText(values, ['node_group_name']);
  const image = writtenText(values, ['ami_type']) ?? '';
  const types = writtenTexts(values, ['instance_types']);
  const arch = archOf(image, types);
  const size = (field: string) => writtenCount(values, ['scaling_config', 0, field]);
  const pool: ImportedPool = {
    name: name ?? writtenText(values, ['node_group_name_prefix'])?.replace(/-$/, '') ?? resourceName,
    arch: arch ?? 'amd64',
    os: image.startsWith('WINDOWS') ? 'windows' : 'linux',
    nodes: nodeRange(size('min_size'), size('max_size')),
    wellKnownLabels: 'eks',
    labels: {
      ...(name && { 'eks.amazonaws.com/nodegroup': name }),
      'eks.amazonaws.com/capacityType': writtenText(values, ['capacity_type']) ?? 'ON_DEMAND',
      ...labelsAt(values, ['labels']),
    },
    requirements: types.length > 0 ? [{ key: INSTANCE_TYPE_LABEL, operator: 'In', values: types }] : [],
    taints: lastingTaintsAt(values, ['taint']),
    remarks: arch === undefined ? [ARCH_ASSUMED] : [],
  };
  return { cloud: 'eks', pools: [pool], versions: [writtenText(values, ['version'])] };
}

export function importEksCluster(values: Mapping): Imported {
  const isAutoMode = valueAt(values, ['compute_config', 0, 'enabled']) === true;
  const hasBothPools = writtenTexts(values, ['compute_config', 0, 'node_pools']).length === 2;
  return {
    cloud: 'eks',
    pools: [],
    versions: [writtenText(values, ['version'])],
    preset: isAutoMode && hasBothPools ? 'eks-auto-mode' : undefined,
    remarks: isAutoMode && !hasBothPools ? [PROVISIONED_POOLS_MISSING] : [],
  };
}
