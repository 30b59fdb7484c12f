import type { ImportedPool } from './types.ts';

const COMPUTE_TYPE_LABEL = 'eks.amazonaws.com/compute-type';

export function isFargate(labels: Record<string, string>): boolean {
  return labels[COMPUTE_TYPE_LABEL] === 'fargate';
}

/**
 * Fargate makes a node for each pod, in that pod's size, so its nodes say nothing of count or size. It takes the pods
 * that a Fargate profile names, whatever they tolerate; its taint only keeps the others off.
 */
export function fargatePool(isOnlyPool: boolean): ImportedPool {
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
