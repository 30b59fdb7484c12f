import type { ObjectReference } from '../api.ts';
import { wholeObject } from '../source/objects.ts';
import type { RenderedObject } from '../source/types.ts';
import { type KeyPath, type Mapping, valueAt } from '../support/data.ts';
import { countAt, qualifiedKindOf, textAt } from './read.ts';
import type { Rollout, Workload } from './types.ts';

/** Objects that set another's number of pods: where they name it, and where they state the least. */
const SCALERS = new Map([
  ['HorizontalPodAutoscaler.autoscaling', { target: 'scaleTargetRef', least: 'minReplicas', wakes: false }],
  ['ScaledObject.keda.sh', { target: 'scaleTargetRef', least: 'minReplicaCount', wakes: true }],
  ['Rollout.argoproj.io', { target: 'workloadRef', least: 'replicas', wakes: true }],
]);

interface Scaling {
  least: number;
  /** It also scales a workload that has no replicas, which a HorizontalPodAutoscaler leaves alone. */
  wakes: boolean;
}

export type Scalings = Map<string, Scaling>;

const keyOf = ({ namespace, kind, name }: Omit<ObjectReference, 'apiVersion'>) => `${namespace}/${kind}/${name}`;

export function scalingsOf(objects: RenderedObject[]): Scalings {
  const scalings: Scalings = new Map();
  for (const rendered of objects) {
    const scaler = SCALERS.get(qualifiedKindOf(rendered.reference));
    if (!scaler) continue;
    const { spec } = wholeObject(rendered);
    const name = textAt(spec, [scaler.target, 'name']);
    const kind = textAt(spec, [scaler.target, 'kind']) ?? 'Deployment';
    // What scales to zero has a pod whenever there is work, and that pod must fit.
    const least = Math.max(1, countAt(spec, [scaler.least]) ?? 1);
    if (name) scalings.set(keyOf({ ...rendered.reference, kind, name }), { least, wakes: scaler.wakes });
  }
  return scalings;
}

/** `count` is the path to the workload's replicas, or to a job's parallelism. */
export function wantedReplicas(
  workload: Pick<Workload, 'controller'> & ObjectReference,
  object: Mapping,
  count: KeyPath | undefined,
  scalings: Scalings,
): number | undefined {
  if (workload.controller === 'daemon') return undefined;
  const stated = (count && countAt(object, count)) ?? 1;
  if (workload.controller === 'job') {
    const jobSpec = count?.slice(0, -1) ?? ['spec'];
    const suspended = [['spec'], jobSpec].some((spec) => valueAt(object, [...spec, 'suspend']) === true);
    return suspended ? 0 : Math.min(stated, countAt(object, [...jobSpec, 'completions']) ?? stated);
  }
  const scaling = scalings.get(keyOf(workload));
  return scaling && (stated > 0 || scaling.wakes) ? scaling.least : stated;
}

/** A Deployment's strategy, with the API server's defaults. */
export function rolloutOf(reference: ObjectReference, object: Mapping): Rollout | undefined {
  if (qualifiedKindOf(reference) !== 'Deployment.apps') return undefined;
  const path = ['spec', 'strategy'];
  const bound = (name: string) => {
    const at = [...path, 'rollingUpdate', name];
    return countAt(object, at) ?? /^\d+%$/.exec(textAt(object, at) ?? '')?.[0] ?? '25%';
  };
  const type = valueAt(object, [...path, 'type']) === 'Recreate' ? 'Recreate' : 'RollingUpdate';
  return { type, maxSurge: bound('maxSurge'), maxUnavailable: bound('maxUnavailable'), path };
}
