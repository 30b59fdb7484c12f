// Karpenter's NodePools
import { uniq } from 'es-toolkit';
import type { Requirement } from '../../model/profile.ts';
import { type Mapping, valueAt } from '../../support/data.ts';
import { ARCH_LABEL, NODE_POOL_LABEL, OS_LABEL, type Provider } from '../profile/well-known.ts';
import { writtenCount, labelsAt, writtenList, writtenText, writtenTexts } from './fields.ts';
import { archOfAwsType, archOfAzureSize, lastingTaintsAt, type Imported, type ImportedPool } from './pools.ts';

/** Each provider's kind of node class, and the domain of its labels. */
const PROVIDERS: { provider: Provider; cloud: Imported['cloud']; kind: string; domain: string }[] = [
  { provider: 'karpenter-azure', cloud: 'aks', kind: 'AKSNodeClass', domain: 'karpenter.azure.com/' },
  { provider: 'karpenter-aws', cloud: 'eks', kind: 'EC2NodeClass', domain: 'karpenter.k8s.aws/' },
  { provider: 'eks-auto-mode', cloud: 'eks', kind: 'NodeClass', domain: 'eks.amazonaws.com/' },
];

const MACHINE_LABEL = /\/(instance-type|instance-family|sku-name)$/;

/** Karpenter reads these beta keys as their stable twins. */
function stableKey(key: string): string {
  return key
    .replace(/^beta\.(?=kubernetes\.io\/(arch|os)$)/, '')
    .replace(/^beta(?=\.kubernetes\.io\/instance-type$)/, 'node')
    .replace(/^failure-domain\.beta(?=\.kubernetes\.io\/(zone|region)$)/, 'topology');
}

/** A template's label acts as a requirement with one value. */
function requirementsOf(template: unknown): Requirement[] {
  const labels = Object.entries(labelsAt(template, ['metadata', 'labels']));
  return [
    ...labels.map(([key, value]) => ({ key, operator: 'In' as const, values: [value] })),
    ...writtenList(template, ['spec', 'requirements']).map((requirement) => ({
      key: writtenText(requirement, ['key']) ?? '',
      // The profile's schema checks it.
      operator: writtenText(requirement, ['operator']) as Requirement['operator'],
      values: writtenTexts(requirement, ['values']),
    })),
  ].map((requirement) => ({ ...requirement, key: stableKey(requirement.key) }));
}

/** What the requirements leave of a label that would otherwise be one of `usual`. */
function allowed(requirements: Requirement[], key: string, usual: string[]): string | string[] {
  const own = requirements.filter((requirement) => requirement.key === key && requirement.operator.endsWith('In'));
  const candidates = own.find(({ operator }) => operator === 'In')?.values ?? usual;
  const left = candidates.filter((value) =>
    own.every(({ operator, values }) => values.includes(value) === (operator === 'In')),
  );
  return left.length === 1 ? left.join() : left;
}

/** A v1beta1 NodePool need not state its node class's kind. */
function providerOf(template: unknown, requirements: Requirement[]) {
  return (
    PROVIDERS.find(({ kind }) => kind === valueAt(template, ['spec', 'nodeClassRef', 'kind'])) ??
    PROVIDERS.find(({ domain }) => requirements.some(({ key }) => key.startsWith(domain)))
  );
}

/** A pool that names its machines can have only their arches. */
function archesOfMachines(requirements: Requirement[], cloud: Imported['cloud']): string[] {
  const machines = requirements.find(({ key, operator }) => operator === 'In' && MACHINE_LABEL.test(key))?.values;
  if (!machines || !cloud) return ['amd64', 'arm64'];
  return uniq(machines.map(cloud === 'aks' ? archOfAzureSize : archOfAwsType)).sort();
}

function nodesOf(spec: unknown): ImportedPool['nodes'] {
  const { nodes, cpu, memory } = labelsAt(spec, ['limits']);
  const max = cpu === '0' || memory === '0' ? 0 : nodes === undefined ? undefined : Number(nodes);
  return writtenCount(spec, ['replicas']) ?? { min: 0, max };
}

/** Karpenter labels a node GROUP/KIND of its node class. */
function nodeClassLabel(template: unknown): Record<string, string> {
  const { group, kind, name } = labelsAt(template, ['spec', 'nodeClassRef']);
  return group && kind && name ? { [`${group}/${kind.toLowerCase()}`]: name } : {};
}

export function importNodePool(object: Mapping): Imported {
  const name = writtenText(object, ['metadata', 'name']) ?? 'default';
  const template = valueAt(object, ['spec', 'template']);
  const all = requirementsOf(template);
  const { provider = 'karpenter', cloud } = providerOf(template, all) ?? {};
  const arch = allowed(all, ARCH_LABEL, archesOfMachines(all, cloud));
  const others = all.filter(({ key }) => key !== ARCH_LABEL && key !== OS_LABEL);
  const isFixed = ({ operator, values }: Requirement) => operator === 'In' && values.length === 1;
  const limits = Object.keys(labelsAt(object, ['spec', 'limits'])).filter((resource) => resource !== 'nodes');
  const pool: ImportedPool = {
    name,
    arch,
    os: allowed(all, OS_LABEL, ['linux']),
    nodes: nodesOf(object.spec),
    wellKnownLabels: provider,
    labels: {
      [NODE_POOL_LABEL]: name,
      ...nodeClassLabel(template),
      ...Object.fromEntries(others.filter(isFixed).map(({ key, values }) => [key, values.join()])),
    },
    requirements: others.filter((requirement) => !isFixed(requirement)),
    taints: lastingTaintsAt(template, ['spec', 'taints']),
    remarks: [
      ...(typeof arch === 'string' || all.some(({ key }) => key === ARCH_LABEL)
        ? []
        : ['This NodePool requires no arch, so a node may be either.']),
      ...(limits.length > 0 ? [`Its limits on ${limits.join(', ')} are not checked.`] : []),
    ],
  };
  return { pools: [pool], cloud };
}
