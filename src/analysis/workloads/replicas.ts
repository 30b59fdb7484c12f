import type { ObjectReference } from '../../model/api.ts';
import { countAt, qualifiedKindOf, textAt } from '../../model/fields.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { Rollout, Workload } from '../../model/workload.ts';
import { type KeyPath, type Mapping, valueAt } from '../../support/data.ts';

interface Scaler {
  /** The fields that name the workload, and that state its least number of pods. */
  target: string;
  least: string;
  byDefault: number;
  /** It also scales a workload that has no replicas, which a HorizontalPodAutoscaler leaves alone. */
  wakes: boolean;
  followsLoad: boolean;
}

/** Objects that set another's number of pods. */
const SCALERS = new Map<string, Scaler>([
  [
    'HorizontalPodAutoscaler.autoscaling',
    { target: 'scaleTargetRef', least: 'minReplicas', byDefault: 1, wakes: false, followsLoad: true },
  ],
  [
    'ScaledObject.keda.sh',
    { target: 'scaleTargetRef', least: 'minReplicaCount', byDefault: 0, wakes: true, followsLoad: true },
  ],
  ['Rollout.argoproj.io', { target: 'workloadRef', least: 'replicas', byDefault: 1, wakes: true, followsLoad: false }],
]);

interface Scaling {
  least: number;
  scaler: Scaler;
}

export type Scalings = Map<string, Scaling>;

export const scalingKey = ({ namespace, kind, name }: Omit<ObjectReference, 'apiVersion'>) =>
  `${namespace}/${kind}/${name}`;

export function scalingsOf(objects: RenderedObject[]): Scalings {
  const scalings: Scalings = new Map();
  const targets = new Map<string, string>();
  for (const rendered of objects) {
    const scaler = SCALERS.get(qualifiedKindOf(rendered.reference));
    if (!scaler) continue;
    const { spec } = wholeObject(rendered);
    const name = textAt(spec, [scaler.target, 'name']);
    const kind = textAt(spec, [scaler.target, 'kind']) ?? 'Deployment';
    const least = countAt(spec, [scaler.least]) ?? scaler.byDefault;
    if (!name) continue;
    const target = scalingKey({ ...rendered.reference, kind, name });
    scalings.set(target, { least, scaler });
    targets.set(scalingKey(rendered.reference), target);
  }
  // What scales a Rollout scales the workload whose pods it borrows.
  for (const [own, target] of targets) {
    const [above, below] = [scalings.get(own), scalings.get(target)];
    if (above && below && (below.least > 0 || above.scaler.wakes))
      scalings.set(target, { ...above, scaler: { ...above.scaler, wakes: true } });
  }
  return scalings;
}

/** `count` is the path to the workload's replicas, or to a job's parallelism. */
export function wantedReplicas(
  workload: Pick<Workload, 'controller'> & ObjectReference,
  object: Mapping,
  count: KeyPath | undefined,
  scalings: Scalings,
): Pick<Workload, 'replicas' | 'onDemand'> {
  if (workload.controller === 'daemon') return {};
  const stated = (count && countAt(object, count)) ?? 1;
  if (workload.controller === 'job') {
    const jobSpec = count?.slice(0, -1) ?? ['spec'];
    const suspended = [['spec'], jobSpec].some((spec) => valueAt(object, [...spec, 'suspend']) === true);
    return { replicas: suspended ? 0 : Math.min(stated, countAt(object, [...jobSpec, 'completions']) ?? stated) };
  }
  const scaling = scalings.get(scalingKey(workload));
  if (!scaling || (stated === 0 && !scaling.scaler.wakes)) return { replicas: stated };
  return { replicas: scaling.least, ...(scaling.least === 0 && scaling.scaler.followsLoad && { onDemand: true }) };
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
