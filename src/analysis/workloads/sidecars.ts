import { labelsAt, listAt, mappingAt, qualifiedKindOf, textAt } from '../../model/fields.ts';
import type { Resource, SpawnedPod, Workload } from '../../model/workload.ts';
import type { KeyPath } from '../../support/data.ts';
import { containersOf } from './containers.ts';
import { ISTIO_PLACEHOLDER } from './pods.ts';
import type { SpawnedRow } from './spawned-kinds.ts';

type Labels = Record<string, string>;

const metadataPath = ({ path }: Workload, ...keys: KeyPath) => [...path.slice(0, -1), 'metadata', ...keys];

/** The keys to what asks for the sidecar, if the pod gets one. */
function requestFor(row: SpawnedRow, workload: Workload, namespace: Labels): KeyPath | undefined {
  const own = containersOf(workload).find(({ name }) => name === row.container);
  const image = textAt(own?.fields, ['image']);
  if (own && image) return image === ISTIO_PLACEHOLDER ? [...own.path, 'image'] : undefined;
  if (workload.apiVersion.startsWith(`${row.sidecarOfGroup}/`)) return workload.path;

  for (const [key, wanted] of Object.entries(row.sidecarOf ?? {})) {
    for (const place of ['labels', 'annotations'] as const) {
      const value = textAt(workload.pod[place], [key]);
      if (value === wanted) return metadataPath(workload, place, key);
      if (value === 'false') return undefined;
    }
  }
  const isLabelled = Object.entries(row.sidecarOfNamespaces ?? {}).some(
    ([key, wanted]) => Object.hasOwn(namespace, key) && ['*', namespace[key]].includes(wanted),
  );
  return isLabelled && workload.pod.spec.hostNetwork !== true ? workload.path : undefined;
}

/** The sidecar that the workload's pods are given. `injected` is the image that the release's injector uses. */
export function sidecarOf(row: SpawnedRow, workload: Workload, namespace: Labels, injected?: string) {
  const annotation = row.imageAnnotation ?? '';
  const override = textAt(workload.pod.annotations, [annotation]);
  const reference = override ?? injected;
  const request = reference && requestFor(row, workload, namespace);
  if (!request) return undefined;
  const path = override ? metadataPath(workload, 'annotations', annotation) : request;
  const image = { reference, container: row.container ?? row.name, path };
  return { name: `the ${row.name}`, runs: 'sidecar', image, advice: row.advice } satisfies SpawnedPod;
}

export const isSidecarSet = ({ rendered }: Resource) =>
  qualifiedKindOf(rendered.reference) === 'SidecarSet.apps.kruise.io';

/** Only plain labels are followed, so a set that selects in any other way is taken to match nothing. */
function surelySelects(spec: unknown, { namespace, pod }: Workload): boolean {
  const wanted = Object.entries(labelsAt(spec, ['selector', 'matchLabels']));
  return (
    wanted.length > 0 &&
    wanted.every(([key, value]) => pod.labels[key] === value) &&
    (textAt(spec, ['namespace']) ?? namespace) === namespace &&
    listAt(spec, ['selector', 'matchExpressions']).length === 0 &&
    !mappingAt(spec, ['namespaceSelector'])
  );
}

/** The containers that OpenKruise's SidecarSets add to the workload's pods. */
export function injectedBy(sidecarSets: Resource[], workload: Workload): SpawnedPod[] {
  return sidecarSets.flatMap(({ rendered: { object, reference: set } }) => {
    const spec = mappingAt(object, ['spec']);
    if (!spec || !surelySelects(spec, workload)) return [];
    return containersOf({ ...workload, pod: { ...workload.pod, spec } }).flatMap<SpawnedPod>(({ fields, name }) => {
      const reference = textAt(fields, ['image']);
      if (!reference) return [];
      const image = { reference, container: name, path: workload.path };
      return { name: `the ${name} sidecar of SidecarSet ${set.name}`, runs: 'sidecar', image };
    });
  });
}
