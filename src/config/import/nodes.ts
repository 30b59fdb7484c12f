import { uniq, uniqBy } from 'es-toolkit';
import { labelsAt, textAt } from '../../model/fields.ts';
import { compareText, groupBy, type Mapping, sortedEntries } from '../../support/data.ts';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, NODE_POOL_LABEL, OS_LABEL, ZONE_LABEL } from '../profile/well-known.ts';
import { largestAllocatable, sizeOf } from './allocatable.ts';
import {
  ARCH_ASSUMED,
  HOSTNAME_LABEL,
  type Imported,
  type ImportedPool,
  lastingTaintsAt,
  PROVISIONED_POOLS_MISSING,
} from './pools.ts';

// kubectl get nodes

const COMPUTE_TYPE_LABEL = 'eks.amazonaws.com/compute-type';

function isFargate(labels: Record<string, string>): boolean {
  return labels[COMPUTE_TYPE_LABEL] === 'fargate';
}

/**
 * Fargate makes a node for each pod, in that pod's size, so its nodes say nothing of count or size. It takes the pods
 * that a Fargate profile names, whatever they tolerate; its taint only keeps the others off.
 */
function fargatePool(isOnlyPool: boolean): ImportedPool {
  return {
    name: 'fargate',
    arch: 'amd64',
    labels: { [COMPUTE_TYPE_LABEL]: 'fargate' },
    wellKnownLabels: 'eks',
    taints: isOnlyPool ? [] : [`${COMPUTE_TYPE_LABEL}=fargate:NoSchedule`],
    daemonSets: false,
    remarks: [
      isOnlyPool
        ? 'Every pod is taken to match a Fargate profile.'
        : 'If your pods match a Fargate profile, remove this taint and the other pools.',
    ],
  };
}

interface Node {
  /** The provider's name for the node's pool. */
  pool?: string;
  host?: string;
  arch?: string;
  os: string;
  osVersion?: string;
  zone?: string;
  /** Less those that the profile has a field for, and those of this node alone. */
  labels: Record<string, string>;
  taints: string[];
  allocatable: Record<string, string>;
  provisioner?: ImportedPool['wellKnownLabels'];
  /** A cloud made it, and may make more. Nothing on a node says whether it will. */
  mayScale: boolean;
}

const POOL_LABELS: Record<string, Imported['cloud']> = {
  [NODE_POOL_LABEL]: undefined,
  'kubernetes.azure.com/agentpool': 'aks',
  agentpool: 'aks',
  'eks.amazonaws.com/nodegroup': 'eks',
  'alpha.eksctl.io/nodegroup-name': 'eks',
  'cloud.google.com/gke-nodepool': 'gke',
  'doks.digitalocean.com/node-pool': undefined,
  'kops.k8s.io/instancegroup': undefined,
};

const WINDOWS_BUILD_LABEL = 'node.kubernetes.io/windows-build';
const IMPLIED_LABEL = /^(beta\.)?kubernetes\.io\/(arch|os)$|^topology\.kubernetes\.io\/zone$|\/windows-build$/;
const PER_NODE_LABEL = /(host|node)-?name$|(instance|node|machine|server)[-_]?id$|(in|ex)ternal-ip$|uuid$|nodeclaim$/i;
const BOOKKEEPING_LABEL =
  /image(-version)?$|launchtemplate|consolidated-additional|client-id$|^karpenter\.sh\/(initialized|registered)$/i;
/** These may differ within a pool, whereas any other difference makes two pools. */
const PROVIDER_LABEL =
  /instance-type$|^(topology|failure-domain|karpenter)\.|^(kubernetes\.azure|eks\.amazonaws|cloud\.google)\.com\//;
/** What Karpenter chooses anew for each node. */
const CHOSEN_LABEL = /instance-|\/sku-|capacity-type$|^topology\.k8s\.aws\//;
const PROVISIONERS = [
  ['karpenter.k8s.aws/', 'karpenter-aws'],
  ['karpenter.azure.com/', 'karpenter-azure'],
  ['eks.amazonaws.com/instance-', 'eks-auto-mode'],
] as const;

/** A cloud names its nodes after an address or a random word, and replaces them. */
const MADE_UP_NAME = /\d+[-.]\d+[-.]\d+[-.]\d+|vmss|-(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{5,}$/;
const MOST_NAMED_HOSTS = 50;

/** These give a provider's id to machines that no cloud made. */
const OWN_MACHINE = /^(k3s|rke2|kind|talos):/;

/** With fewer nodes than this, values that all differ are more likely to mean something. */
const FEWEST_FOR_SERIALS = 5;

function readNode(object: Mapping): Node {
  const all = labelsAt(object, ['metadata', 'labels']);
  const info = (field: string) => textAt(object, ['status', 'nodeInfo', field]);
  // Karpenter's node shows today's machine, and the next pod may get any other.
  const isProvisioned = NODE_POOL_LABEL in all;
  const isKept = (key: string) => ![IMPLIED_LABEL, PER_NODE_LABEL, BOOKKEEPING_LABEL].some((kind) => kind.test(key));
  const pool = Object.keys(POOL_LABELS)
    .map((key) => all[key])
    .find(Boolean);
  const providerId = textAt(object, ['spec', 'providerID']);
  return {
    pool,
    mayScale: pool !== undefined || (!!providerId && !OWN_MACHINE.test(providerId)),
    host: all[HOSTNAME_LABEL],
    arch: all[ARCH_LABEL] ?? all[`beta.${ARCH_LABEL}`] ?? info('architecture'),
    os: all[OS_LABEL] ?? all[`beta.${OS_LABEL}`] ?? info('operatingSystem') ?? 'linux',
    osVersion: all[WINDOWS_BUILD_LABEL],
    zone: all[ZONE_LABEL],
    labels: Object.fromEntries(
      sortedEntries(all).filter(([key]) => isKept(key) && !(isProvisioned && CHOSEN_LABEL.test(key))),
    ),
    taints: lastingTaintsAt(object, ['spec', 'taints']),
    allocatable: isProvisioned ? {} : labelsAt(object, ['status', 'allocatable']),
    provisioner: isProvisioned
      ? (PROVISIONERS.find(([domain]) => Object.keys(all).some((key) => key.startsWith(domain)))?.[1] ?? 'karpenter')
      : undefined,
  };
}

function valuesOf(nodes: Node[], key: string): (string | undefined)[] {
  return uniq(nodes.map(({ labels }) => labels[key]));
}

function keysOf(nodes: Node[]): string[] {
  return uniq(nodes.flatMap(({ labels }) => Object.keys(labels)));
}

/** Labels whose value differs on every node, and so names the node. */
function serialKeys(nodes: Node[]): string[] {
  return keysOf(nodes).filter((key) => {
    const values = valuesOf(nodes, key);
    const looksGenerated = nodes.length > 1 && values.every((value) => /^(?=.*\d).{12,}$/.test(value ?? ''));
    return values.length === nodes.length && (looksGenerated || nodes.length >= FEWEST_FOR_SERIALS);
  });
}

function hardwareOf({ pool, arch, os, osVersion, zone, taints, allocatable }: Node): string {
  const size = sizeOf(allocatable, pool === undefined);
  return JSON.stringify([pool, arch, os, osVersion, zone === undefined, taints, size]);
}

function nameOf({ pool, labels, arch = 'amd64', os }: Node): string {
  const role = Object.keys(labels).find((key) => key.startsWith('node-role.kubernetes.io/'));
  return pool ?? role?.split('/')[1] ?? (os === 'linux' ? arch : os);
}

/** The fullest zone first, since a profile deals nodes to its zones in order. */
function zonesOf(nodes: Node[]): Pick<ImportedPool, 'zones' | 'remarks'> {
  const counts = [...groupBy(nodes, ({ zone }) => zone)]
    .flatMap(([zone, { length }]) => (zone === undefined ? [] : { zone, length }))
    .sort((a, b) => b.length - a.length || compareText(a.zone, b.zone));
  const isEven = (counts[0]?.length ?? 0) - (counts.at(-1)?.length ?? 0) <= 1;
  return {
    zones: counts.map(({ zone }) => zone),
    remarks: isEven ? [] : ['The nodes lie unevenly in these zones; the profile deals them evenly.'],
  };
}

function poolOf(nodes: [Node, ...Node[]], serials: string[]): ImportedPool {
  const [first] = nodes;
  const { zones, remarks = [] } = zonesOf(nodes);
  const labels: Record<string, string> = {};
  const requirements: ImportedPool['requirements'] = [];
  for (const key of keysOf(nodes)) {
    const seen = valuesOf(nodes, key);
    const values = seen.filter((value) => value !== undefined).sort();
    if (serials.includes(key) || values.length < seen.length) requirements.push({ key, operator: 'Exists' });
    else if (values.length > 1) requirements.push({ key, operator: 'In', values });
    else labels[key] = values.join();
  }
  const hosts = nodes
    .flatMap(({ pool, host }) => (pool === undefined && host && !MADE_UP_NAME.test(host) ? host : []))
    .sort();
  if (hosts.length === nodes.length && hosts.length <= MOST_NAMED_HOSTS)
    requirements.push({ key: HOSTNAME_LABEL, operator: 'In', values: hosts });
  return {
    name: nameOf(first),
    arch: first.arch ?? 'amd64',
    os: first.os,
    osVersion: first.osVersion,
    nodes: nodes.some(({ mayScale }) => mayScale) ? { min: nodes.length } : nodes.length,
    zones,
    labels,
    requirements,
    wellKnownLabels: first.provisioner,
    taints: first.taints,
    allocatable: largestAllocatable(nodes.map(({ allocatable }) => allocatable)),
    ...(labels.type === 'virtual-kubelet' && { daemonSets: false }),
    remarks: [
      ...(first.arch === undefined ? [ARCH_ASSUMED] : []),
      ...(first.provisioner ? [PROVISIONED_POOLS_MISSING] : []),
      ...remarks,
    ],
  };
}

function poolsOf(alike: Node[]): ImportedPool[] {
  const serials = serialKeys(alike).filter((key) => key !== INSTANCE_TYPE_LABEL);
  const ownLabels = ({ labels }: Node) =>
    JSON.stringify(Object.entries(labels).filter(([key]) => !serials.includes(key) && !PROVIDER_LABEL.test(key)));
  return [...groupBy(alike, ownLabels).values()].map((nodes) => poolOf(nodes, serials));
}

export function importNodes(objects: Mapping[]): Imported {
  // The same node may come in two files.
  const all = uniqBy(objects, (object) => textAt(object, ['metadata', 'name']) ?? object).map(readNode);
  const nodes = all.filter(({ labels }) => !isFargate(labels));
  const pools = [...groupBy(nodes, hardwareOf).values()].flatMap(poolsOf);
  return {
    pools: nodes.length < all.length ? [...pools, fargatePool(nodes.length === 0)] : pools,
    versions: objects.map((object) => textAt(object, ['status', 'nodeInfo', 'kubeletVersion'])),
    cloud: keysOf(nodes)
      .map((key) => POOL_LABELS[key])
      .find(Boolean),
    remarks: [
      "Node counts are those of the listing. A cloud's pool may grow, so give its max: nodes: {min: 1, max: 10}.",
    ],
  };
}
