import { labelsAt, listAt, mappingAt, qualifiedKindOf, textAt } from '../../model/fields.ts';
import type { Resource, SpawnedPod, Workload } from '../../model/workload.ts';
import { containersOf } from './containers.ts';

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
