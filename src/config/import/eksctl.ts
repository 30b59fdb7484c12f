// eksctl's ClusterConfig
import { type Mapping, valueAt } from '../../support/data.ts';
import { INSTANCE_TYPE_LABEL } from '../profile/well-known.ts';
import { writtenCount, labelsAt, writtenList, mappingAt, writtenText, writtenTexts } from './fields.ts';
import {
  archOfAwsType,
  type Imported,
  type ImportedPool,
  lastingTaintsAt,
  nodeRange,
  PROVISIONED_POOLS_MISSING,
  taintsInMapping,
} from './pools.ts';

const DEFAULT_INSTANCE_TYPE = 'm5.large';
const DEFAULT_NODES = 2;

function poolOf(group: unknown, isManaged: boolean, cluster: Mapping): ImportedPool {
  const name = writtenText(group, ['name']) ?? 'default';
  const listed = [
    writtenText(group, ['instanceType']) ?? [],
    writtenTexts(group, ['instanceTypes']),
    writtenTexts(group, ['instancesDistribution', 'instanceTypes']),
  ];
  const selector = mappingAt(group, ['instanceSelector']);
  const named = listed.flat().filter((type) => type !== 'mixed');
  const types = named.length > 0 || selector ? named : [DEFAULT_INSTANCE_TYPE];
  const [min, max, desired] = ['minSize', 'maxSize', 'desiredCapacity'].map((field) => writtenCount(group, [field]));
  const count = desired ?? min ?? max ?? DEFAULT_NODES;
  const zones = writtenTexts(group, ['availabilityZones']);
  return {
    name,
    arch: types[0] ? archOfAwsType(types[0]) : selector?.cpuArchitecture === 'arm64' ? 'arm64' : 'amd64',
    os: writtenText(group, ['amiFamily'])?.startsWith('Windows') ? 'windows' : 'linux',
    nodes: nodeRange(min ?? count, max ?? count),
    zones: zones.length > 0 ? zones : writtenTexts(cluster, ['availabilityZones']),
    wellKnownLabels: 'eks',
    labels: {
      'alpha.eksctl.io/nodegroup-name': name,
      ...(isManaged && { 'eks.amazonaws.com/nodegroup': name }),
      ...labelsAt(group, ['labels']),
    },
    requirements: types.length > 0 ? [{ key: INSTANCE_TYPE_LABEL, operator: 'In', values: types }] : [],
    taints: (mappingAt(group, ['taints']) ? taintsInMapping : lastingTaintsAt)(group, ['taints']),
  };
}

export const isEksctlConfig = ({ kind, apiVersion }: Mapping) =>
  kind === 'ClusterConfig' && String(apiVersion).startsWith('eksctl.io/');

export function importEksctl(config: Mapping): Imported {
  const pools = [
    ...writtenList(config, ['managedNodeGroups']).map((group) => poolOf(group, true, config)),
    ...writtenList(config, ['nodeGroups']).map((group) => poolOf(group, false, config)),
  ];
  const hasFargate = writtenList(config, ['fargateProfiles']).length > 0;
  const isAutoMode = valueAt(config, ['autoModeConfig', 'enabled']) === true;
  return {
    cloud: 'eks',
    pools,
    // YAML reads 1.30 as the number 1.3.
    versions: [writtenText(config, ['metadata', 'version'])?.padEnd(4, '0')],
    preset: isAutoMode ? 'eks-auto-mode' : hasFargate && pools.length === 0 ? 'eks-fargate' : undefined,
    remarks: [
      ...(hasFargate && pools.length > 0 ? ['Check what a Fargate profile selects on the preset eks-fargate.'] : []),
      ...(mappingAt(config, ['karpenter']) ? [PROVISIONED_POOLS_MISSING] : []),
    ],
  };
}
