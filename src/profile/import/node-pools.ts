// Karpenter's NodePools
import { type Mapping, valueAt } from '../../support/data.ts';
import { countAt, labelsAt, listAt, textAt } from '../../workload/read.ts';
import type { Requirement } from '../types.ts';
import { ARCH_LABEL, NODE_POOL_LABEL, OS_LABEL, type Provider } from '../well-known.ts';
import { lastingTaintsAt, textsAt } from './pools.ts';
import type { Imported, ImportedPool } from './types.ts';

const NODE_CLASSES = new Map<unknown, [Provider, Imported['cloud']]>([
  ['AKSNodeClass', ['karpenter-azure', 'aks']],
  ['EC2NodeClass', ['karpenter-aws', 'eks']],
  ['NodeClass', ['eks-auto-mode', 'eks']],
]);

/** A template's label acts as a requirement with one value. */
function requirementsOf(template: unknown): Requirement[] {
  const labels = Object.entries(labelsAt(template, ['metadata', 'labels']));
  return [
    ...labels.map(([key, value]) => ({ key, operator: 'In' as const, values: [value] })),
    ...listAt(template, ['spec', 'requirements']).map((requirement) => ({
      key: textAt(requirement, ['key']) ?? '',
      // The profile's schema checks it.
      operator: textAt(requirement, ['operator']) as Requirement['operator'],
      values: textsAt(requirement, ['values']),
    })),
  ].map((requirement) => ({
    ...requirement,
    key: requirement.key.replace(/^beta\.(?=kubernetes\.io\/(arch|os)$)/, ''),
  }));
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

function nodesOf(spec: unknown): ImportedPool['nodes'] {
  const { nodes, cpu, memory } = labelsAt(spec, ['limits']);
  const max = cpu === '0' || memory === '0' ? 0 : nodes === undefined ? undefined : Number(nodes);
  return countAt(spec, ['replicas']) ?? { min: 0, max };
}

export function importNodePool(object: Mapping): Imported {
  const name = textAt(object, ['metadata', 'name']) ?? 'default';
  const template = valueAt(object, ['spec', 'template']);
  const all = requirementsOf(template);
  const [provider = 'karpenter', cloud] = NODE_CLASSES.get(valueAt(template, ['spec', 'nodeClassRef', 'kind'])) ?? [];
  const others = all.filter(({ key }) => key !== ARCH_LABEL && key !== OS_LABEL);
  const isFixed = ({ operator, values }: Requirement) => operator === 'In' && values.length === 1;
  const limits = Object.keys(labelsAt(object, ['spec', 'limits'])).filter((resource) => resource !== 'nodes');
  const pool: ImportedPool = {
    name,
    arch: allowed(all, ARCH_LABEL, ['amd64', 'arm64']),
    os: allowed(all, OS_LABEL, ['linux']),
    nodes: nodesOf(object.spec),
    wellKnownLabels: provider,
    labels: {
      [NODE_POOL_LABEL]: name,
      ...Object.fromEntries(others.filter(isFixed).map(({ key, values }) => [key, values.join()])),
    },
    requirements: others.filter((requirement) => !isFixed(requirement)),
    taints: lastingTaintsAt(template, ['spec', 'taints']),
    remarks: [
      ...(all.some(({ key }) => key === ARCH_LABEL)
        ? []
        : ['This NodePool requires no arch, so a node may be either.']),
      ...(limits.length > 0 ? [`Its limits on ${limits.join(', ')} are not checked.`] : []),
    ],
  };
  return { pools: [pool], cloud };
}
