import { clamp } from 'es-toolkit';
import { countAt, mappingAt, textAt } from '../../model/fields.ts';
import type { Workload } from '../../model/workload.ts';
import { type KeyPath, type Mapping, valueAt } from '../../support/data.ts';

/** The pods of a worker group. Ray's autoscaler takes idle ones away, down to the minimum. */
function workersOf(group: Mapping | undefined, autoscaled: boolean): Pick<Workload, 'replicas' | 'onDemand'> {
  const least = countAt(group, ['minReplicas']) ?? 0;
  const most = countAt(group, ['maxReplicas']) ?? Infinity;
  const groups = autoscaled ? least : clamp(countAt(group, ['replicas']) ?? least, least, most);
  const replicas = groups * (countAt(group, ['numOfHosts']) ?? 1);
  return { replicas, ...(autoscaled && replicas === 0 && most > 0 && { onDemand: true }) };
}

/** A head or a worker group, as KubeRay runs it. `place` leads to the pod's spec. */
export function asRayRuns(workload: Workload, object: Mapping, place: KeyPath): Workload {
  const isHead = place.at(-3) === 'headGroupSpec';
  const group = mappingAt(object, place.slice(0, -2));
  const cluster = mappingAt(object, place.slice(0, isHead ? -3 : -4));
  const part = isHead ? workload.part : (textAt(group, ['groupName']) ?? workload.part);
  const labels = {
    ...workload.pod.labels,
    'ray.io/is-ray-node': 'yes',
    'ray.io/node-type': isHead ? 'head' : 'worker',
    'ray.io/group': isHead ? 'headgroup' : (part ?? ''),
    // The other kinds give their cluster a name with a random ending.
    ...(workload.kind === 'RayCluster' && { 'ray.io/cluster': workload.name }),
  };
  const suspended = [mappingAt(object, ['spec']), cluster, group].some((own) => valueAt(own, ['suspend']) === true);
  const running = isHead ? { replicas: 1 } : workersOf(group, cluster?.enableInTreeAutoscaling === true);
  return { ...workload, ...(suspended ? { replicas: 0 } : running), part, pod: { ...workload.pod, labels } };
}
