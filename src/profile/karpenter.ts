export const KARPENTER_PROVIDERS = ['azure', 'aws', 'eks-auto-mode', 'other'] as const;

export type KarpenterProvider = (typeof KARPENTER_PROVIDERS)[number];

const AWS_INSTANCE = `category family generation size cpu cpu-manufacturer cpu-sustained-clock-speed-mhz memory hypervisor
  ebs-bandwidth network-bandwidth encryption-in-transit-supported local-nvme gpu-name gpu-manufacturer gpu-count
  gpu-memory accelerator-name accelerator-manufacturer accelerator-count`;

/** For each provider: prefixes of keys, and the names that follow them. */
const WELL_KNOWN: Record<KarpenterProvider | 'core', Record<string, string>> = {
  core: {
    'karpenter.sh/': 'nodepool capacity-type',
    'topology.kubernetes.io/': 'zone region',
    'failure-domain.beta.kubernetes.io/': 'zone region',
    'node.kubernetes.io/': 'instance-type',
    'beta.kubernetes.io/': 'instance-type',
  },
  azure: {
    'kubernetes.azure.com/': 'cluster mode priority scalesetpriority os-sku fips_enabled sku-cpu sku-memory',
    'karpenter.azure.com/': 'placement-scope',
    'karpenter.azure.com/sku-': `name family series version cpu memory gpu-name gpu-manufacturer gpu-count
      networking-accelerated storage-premium-capable storage-ephemeralos-maxsize storage-ultra-ssd`,
  },
  aws: { 'karpenter.k8s.aws/instance-': AWS_INSTANCE, 'topology.k8s.aws/': 'zone-id' },
  'eks-auto-mode': {
    'eks.amazonaws.com/instance-': AWS_INSTANCE,
    'eks.amazonaws.com/': 'compute-type',
    'topology.k8s.aws/': 'zone-id',
  },
  other: {},
};

/** The labels that a pod may ask a NodePool for although the pool does not declare them. */
export function wellKnownLabels(provider: KarpenterProvider): string[] {
  return [WELL_KNOWN.core, WELL_KNOWN[provider]]
    .flatMap((table) => Object.entries(table))
    .flatMap(([prefix, names]) => names.split(/\s+/).map((name) => prefix + name));
}
