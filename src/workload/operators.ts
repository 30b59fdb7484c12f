import { type KeyPath, type Mapping, valueAt } from '../support/data.ts';
import { listAt, mappingAt, textAt } from './read.ts';
import type { Workload } from './types.ts';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

function withFields(workload: Workload, fields: Mapping): Workload {
  return { ...workload, pod: { ...workload.pod, spec: { ...workload.pod.spec, ...fields } } };
}

/** A Rollout that takes another workload's template may carry an empty one of its own. */
export function unlessBorrowing(workload: Workload, object: Mapping): Workload | undefined {
  return textAt(object, ['spec', 'workloadRef', 'name']) ? undefined : workload;
}

/** An analysis fills in `{{args.name}}` when it runs. */
export function withoutTemplatedImages(workload: Workload): Workload {
  return { ...workload, images: workload.images.filter(({ reference }) => !reference.includes('{{')) };
}

/** A PrometheusAgent may run on every node. */
export function runAsDaemonIfAsked(workload: Workload, object: Mapping): Workload {
  if (valueAt(object, ['spec', 'mode']) !== 'DaemonSet') return workload;
  return { ...workload, controller: 'daemon', replicas: undefined };
}

/** CloudNativePG's `affinity` is a type of its own, from which the operator builds the pod's. */
export function addInstanceAntiAffinity(workload: Workload): Workload {
  const settings = mappingAt(workload.pod.spec, ['affinity']);
  if (!settings) return workload;
  const labels = { 'cnpg.io/cluster': workload.name };
  const keptApart = settings.podAntiAffinityType === 'required' && settings.enablePodAntiAffinity !== false;
  const term = {
    labelSelector: { matchLabels: labels },
    topologyKey: textAt(settings, ['topologyKey']) ?? 'kubernetes.io/hostname',
  };
  const affinity = {
    nodeAffinity: settings.nodeAffinity,
    ...(keptApart && { podAntiAffinity: { [REQUIRED]: [term] } }),
  };
  return withFields({ ...workload, pod: { ...workload.pod, labels } }, { affinity });
}

/** Each subset of a UnitedDeployment adds its tolerations to the template's, and its expressions to every term. */
export function addSubsetPlacement(workload: Workload, object: Mapping, subset: KeyPath): Workload {
  const { spec } = workload.pod;
  const fields: Mapping = {};
  const fieldPaths: Workload['fieldPaths'] = {};

  const tolerations = listAt(object, [...subset, 'tolerations']);
  if (tolerations.length > 0) {
    fields.tolerations = [...tolerations, ...listAt(spec, ['tolerations'])];
    fieldPaths.tolerations = [...subset, 'tolerations'];
  }

  const expressions = listAt(object, [...subset, 'nodeSelectorTerm', 'matchExpressions']);
  if (expressions.length > 0) {
    const terms = listAt(spec, ['affinity', 'nodeAffinity', REQUIRED, 'nodeSelectorTerms']);
    const nodeSelectorTerms = (terms.length > 0 ? terms : [{}]).map((term) => ({
      ...mappingAt(term, []),
      matchExpressions: [...listAt(term, ['matchExpressions']), ...expressions],
    }));
    fields.affinity = { ...mappingAt(spec, ['affinity']), nodeAffinity: { [REQUIRED]: { nodeSelectorTerms } } };
    fieldPaths.affinity = [...subset, 'nodeSelectorTerm'];
  }
  return withFields({ ...workload, fieldPaths }, fields);
}
