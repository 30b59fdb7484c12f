export const ARCH_LABEL = 'kubernetes.io/arch';
export const OS_LABEL = 'kubernetes.io/os';
export const ZONE_LABEL = 'topology.kubernetes.io/zone';
export const INSTANCE_TYPE_LABEL = 'node.kubernetes.io/instance-type';
export const NODE_POOL_LABEL = 'karpenter.sh/nodepool';

export const PROVIDERS = [
  'aks',
  'eks',
  'gke',
  'karpenter',
  'karpenter-aws',
  'karpenter-azure',
  'eks-auto-mode',
] as const;

export type Provider = (typeof PROVIDERS)[number];

/** A prefix of keys, and the names that follow it. */
type Family = [prefix: string, names: string];

const EVERY_CLOUD: Family[] = [
  ['topology.kubernetes.io/', 'zone region'],
  ['failure-domain.beta.kubernetes.io/', 'zone region'],
  ['node.kubernetes.io/', 'instance-type'],
  ['beta.kubernetes.io/', 'instance-type'],
];
const KARPENTER: Family = ['karpenter.sh/', 'nodepool capacity-type'];
const AZURE: Family = ['kubernetes.azure.com/', 'cluster mode os-sku fips_enabled sku-cpu sku-memory'];
const AWS_ZONE: Family = ['topology.k8s.aws/', 'zone-id'];
const AWS_INSTANCE = `category family generation size cpu cpu-manufacturer cpu-sustained-clock-speed-mhz memory hypervisor
  ebs-bandwidth network-bandwidth encryption-in-transit-supported local-nvme gpu-name gpu-manufacturer gpu-count
  gpu-memory accelerator-name accelerator-manufacturer accelerator-count capability-flex`;

const FAMILIES: Record<Provider, Family[]> = {
  aks: [
    AZURE,
    ['kubernetes.azure.com/', 'agentpool role os-sku-effective os-sku-requested node-image-version nodepool-type'],
    ['kubernetes.azure.com/', 'storageprofile storagetier network-name network-subnet'],
    ['', 'agentpool storageprofile storagetier kubernetes.io/role node-role.kubernetes.io/agent'],
  ],
  eks: [AWS_ZONE, ['eks.amazonaws.com/', 'nodegroup nodegroup-image capacityType']],
  gke: [
    ['cloud.google.com/', 'machine-family private-node'],
    ['cloud.google.com/gke-', 'nodepool os-distribution container-runtime boot-disk provisioning'],
    ['', 'topology.gke.io/zone iam.gke.io/gke-metadata-server-enabled'],
  ],
  karpenter: [KARPENTER],
  'karpenter-aws': [
    KARPENTER,
    AWS_ZONE,
    ['karpenter.k8s.aws/', 'ec2nodeclass nitro-sandbox placement-group-id placement-group-partition'],
    ['karpenter.k8s.aws/capacity-reservation-', 'id type interruptible'],
    ['karpenter.k8s.aws/instance-', `${AWS_INSTANCE} tenancy`],
  ],
  'karpenter-azure': [
    KARPENTER,
    AZURE,
    ['kubernetes.azure.com/', 'priority scalesetpriority'],
    ['karpenter.azure.com/', 'aksnodeclass placement-scope'],
    ['karpenter.azure.com/sku-', 'name family series version cpu memory gpu-name gpu-manufacturer gpu-count'],
    ['karpenter.azure.com/sku-', 'networking-accelerated'],
    ['karpenter.azure.com/sku-storage-', 'premium-capable ephemeralos-maxsize ultra-ssd'],
  ],
  'eks-auto-mode': [
    KARPENTER,
    AWS_ZONE,
    ['eks.amazonaws.com/', 'compute-type nodeclass'],
    ['topology.ebs.csi.eks.amazonaws.com/', 'zone'],
    ['eks.amazonaws.com/instance-', AWS_INSTANCE],
  ],
};

/** The labels that a provider puts on nodes although their pool does not declare them. */
export function wellKnownLabelsOf(provider: Provider): string[] {
  return [...EVERY_CLOUD, ...FAMILIES[provider]].flatMap(([prefix, names]) =>
    names.split(/\s+/).map((name) => prefix + name),
  );
}
