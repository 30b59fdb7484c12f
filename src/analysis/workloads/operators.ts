// What operators do to the pods of their custom resources, beyond what the paths in kinds.ts can say.
import { countAt, labelsAt, listAt, mappingAt, textAt } from '../../model/fields.ts';
import type { Workload } from '../../model/workload.ts';
import { isMapping, valueAt, type KeyPath, type Mapping } from '../../support/data.ts';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

function withFields(workload: Workload, fields: Mapping): Workload {
  return { ...workload, pod: { ...workload.pod, spec: { ...workload.pod.spec, ...fields } } };
}

function withLabels(workload: Workload, labels: Record<string, string>): Workload {
  return { ...workload, pod: { ...workload.pod, labels: { ...workload.pod.labels, ...labels } } };
}

/** A Rollout that takes another workload's template may carry an empty one of its own. */
export function unlessBorrowing(workload: Workload, object: Mapping): Workload | undefined {
  return textAt(object, ['spec', 'workloadRef', 'name']) ? undefined : workload;
}

/** An analysis fills in `{{args.name}}` when it runs. */
export function withoutTemplatedImages(workload: Workload): Workload {
  return { ...workload, images: workload.images.filter(({ reference }) => !reference.includes('{{')) };
}

/** Knative starts one pod of each revision, or as many as its lower bound. */
export function atKnativeMinimum(workload: Workload): Workload {
  const { annotations } = workload.pod;
  const least = annotations['autoscaling.knative.dev/min-scale'] ?? annotations['autoscaling.knative.dev/minScale'];
  return /^[1-9]\d{0,8}$/.test(least ?? '') ? { ...workload, replicas: Number(least) } : workload;
}

/** With this field of its own, prometheus-operator narrows the selector, so which pods it counts is unknown. */
function asCoreSpread(constraint: unknown): unknown {
  if (!isMapping(constraint)) return constraint;
  const { additionalLabelSelectors, ...core } = constraint;
  return additionalLabelSelectors ? { ...core, labelSelector: {} } : core;
}

/** prometheus-operator labels its pods, runs the replicas once for each shard, and may run an agent on every node. */
export function asPrometheusOperatorRuns(workload: Workload, object: Mapping): Workload {
  const app = workload.kind.replace(/\B[A-Z]/g, '-$&').toLowerCase();
  const labelled = withLabels(workload, {
    'app.kubernetes.io/name': app,
    'app.kubernetes.io/instance': workload.name,
    ...(app !== 'prometheus-agent' && { [app]: workload.name }),
  });
  const spreads = listAt(workload.pod.spec, ['topologySpreadConstraints']).map(asCoreSpread);
  const placed = spreads.length > 0 ? withFields(labelled, { topologySpreadConstraints: spreads }) : labelled;
  if (valueAt(object, ['spec', 'mode']) === 'DaemonSet')
    return { ...placed, controller: 'daemon', replicas: undefined };
  return { ...placed, replicas: (workload.replicas ?? 1) * Math.max(1, countAt(object, ['spec', 'shards']) ?? 1) };
}

/** The label by which ECK's users keep the nodes of one cluster apart. */
export function labelWithElasticCluster(workload: Workload): Workload {
  return withLabels(workload, { 'elasticsearch.k8s.elastic.co/cluster-name': workload.name });
}

/** CloudNativePG's `affinity` is a type of its own, from which the operator builds the pod's. */
export function addInstanceAntiAffinity(workload: Workload, object: Mapping): Workload {
  const labels = { 'cnpg.io/cluster': workload.name, 'cnpg.io/podRole': 'instance' };
  const labelled = withLabels(workload, { ...labelsAt(object, ['spec', 'inheritedMetadata', 'labels']), ...labels });
  const settings = mappingAt(workload.pod.spec, ['affinity']);
  if (!settings) return labelled;
  const keptApart = settings.podAntiAffinityType === 'required' && settings.enablePodAntiAffinity !== false;
  const term = {
    labelSelector: { matchLabels: labels },
    topologyKey: textAt(settings, ['topologyKey']) ?? 'kubernetes.io/hostname',
  };
  const apart = [...(keptApart ? [term] : []), ...listAt(settings, ['additionalPodAntiAffinity', REQUIRED])];
  const affinity = {
    nodeAffinity: settings.nodeAffinity,
    podAffinity: settings.additionalPodAffinity,
    ...(apart.length > 0 && { podAntiAffinity: { [REQUIRED]: apart } }),
  };
  return withFields(labelled, { affinity });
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
