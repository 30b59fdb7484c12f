import type { KeyPath } from '../../support/data.ts';
import type { WrittenPool, WrittenProfile } from '../profile/schema.ts';
import { formatTaint, parseEffect } from '../profile/spelling.ts';
import { labelsAt, writtenList, writtenText } from './fields.ts';

// What the importers share.

export interface ImportedPool extends WrittenPool {
  /** Printed above the pool, as comments. */
  remarks?: string[];
}

/** What one input, or one part of it, says about the cluster. */
export interface Imported {
  pools: ImportedPool[];
  /** As the input spells them. */
  versions?: (string | undefined)[];
  /** Decides what the platform adds to pods. */
  cloud?: 'aks' | 'eks' | 'gke';
  /** A preset that describes the cluster. */
  preset?: string;
  /** What it says beside the pools. */
  fields?: Pick<WrittenProfile, 'storageClasses' | 'defaultStorageClass' | 'admission'>;
  /** Printed at the top, as comments. */
  remarks?: string[];
}

/** Taints that come and go as a node starts, ails or is drained. */
const PASSING_TAINT = new RegExp(
  [
    '^node\\.kubernetes\\.io/(unreachable|unschedulable|out-of-service|network-unavailable|\\w+-pressure)$',
    '^node\\.cloudprovider\\.kubernetes\\.io/',
    '^node\\.cluster\\.x-k8s\\.io/(uninitialized|outdated-revision)$',
    '^remediator\\.kubernetes\\.azure\\.com/',
    '^karpenter\\.sh/(disrupted|disruption|unregistered)$',
    '^(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$',
    '^(startup|status|ignore)-taint\\.cluster-autoscaler\\.kubernetes\\.io/',
    '^aws-node-termination-handler/',
    '/((agent-)?not-ready|impending-node-termination|kured-node-reboot)$',
  ].join('|'),
);

const RESERVING_TAINT = /^(CriticalAddonsOnly|node-role\.kubernetes\.io\/(control-plane|master|controller|etcd))[=:]/;

/** A list of `{key, value, effect}`, less the taints that pass. */
export function lastingTaintsAt(root: unknown, path: KeyPath): string[] {
  return writtenList(root, path)
    .map((taint) => ({
      key: writtenText(taint, ['key']) ?? '',
      value: writtenText(taint, ['value']) ?? '',
      effect: parseEffect(writtenText(taint, ['effect']) ?? ''),
    }))
    .filter(({ key }) => !PASSING_TAINT.test(key))
    .map(formatTaint)
    .sort();
}

/** Whether the pool's taints keep it for the platform. */
export function isReserved({ taints = [] }: WrittenPool): boolean {
  return taints.some((taint) => RESERVING_TAINT.test(taint) && !taint.endsWith(':PreferNoSchedule'));
}

export function nodeRange(min: number | undefined, max: number | undefined): WrittenPool['nodes'] {
  return min === max ? min : { min: min ?? 0, max };
}

/** Azure marks its Arm sizes with a p, as in Standard_D4pds_v5. */
export function archOfAzureSize(size: string): string {
  return /^standard_[a-z]+\d+(-\d+)?[a-z]*p[a-z]*_/i.test(size) ? 'arm64' : 'amd64';
}

/** AWS marks Graviton with a g after the generation, as in m7gd.large or its family, m7gd. */
export function archOfAwsType(type: string): string {
  return /^(a1|[a-z]+\d+g[a-z]*)(\.|$)/.test(type) ? 'arm64' : 'amd64';
}

export const ARCH_ASSUMED = 'The input does not say which arch this is. Check it.';
export const SEVERAL_CLUSTERS = 'Terraform manages several clusters, whose pools are all here. Keep those of one.';
export const PROVISIONED_POOLS_MISSING =
  'If this cluster makes nodes on demand, also import `kubectl get nodepools -o json`, or those pools are missing.';

/** A mapping from each key to `VALUE:EFFECT`, as eksctl and Talos write taints. */
export function taintsInMapping(root: unknown, path: KeyPath): string[] {
  const taints = Object.entries(labelsAt(root, path)).map(([key, text]) => {
    const [effect, value] = text.split(':').reverse();
    return { key, value, effect };
  });
  return lastingTaintsAt(taints, []);
}

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
