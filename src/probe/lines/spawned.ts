// The image of a pod or sidecar that is created later may stand in another object than the finding's.
import type { Diagnostic, RenderedRelease } from '../../model/analysis.ts';
import { wholeObject } from '../../model/object.ts';
import type { Resource, SpawnedPod, Workload } from '../../model/workload.ts';
import { isMapping, valueAt } from '../../support/data.ts';
import { samePath } from '../../support/keys.ts';
import type { Target } from './types.ts';

function inOperator({ namedBy }: SpawnedPod, resources: Resource[]): Target | undefined {
  if (!namedBy) return undefined;
  const isOperator = ({ kind, name }: Workload) => kind === namedBy.kind && name === namedBy.name;
  const operator = resources.find(({ workloads }) => workloads.some(isOperator));
  return operator && { rendered: operator.rendered, path: namedBy.path };
}

/** The entry that is this image, if there is only one. */
function inConfigMap(image: string, resources: Resource[]): Target | undefined {
  const [entry, rival] = resources.flatMap(({ rendered }) => {
    const data = rendered.reference.kind === 'ConfigMap' && rendered.text.includes(image) && wholeObject(rendered).data;
    const keys = isMapping(data) ? Object.keys(data).filter((key) => data[key] === image) : [];
    return keys.map((key) => ({ rendered, path: ['data', key] }));
  });
  return rival ? undefined : entry;
}

/** The field of an operator or ConfigMap that holds the image, unless the diagnostic's own field does. */
export function imageHolderOf(
  { resource, workload, path, image }: Diagnostic,
  { resources }: RenderedRelease,
): Target | undefined {
  const pod = workload?.spawned.find((own) => own.image.reference === image && samePath(own.image.path, path));
  if (!resource || !pod) return undefined;
  const { reference } = pod.image;
  const operator = inOperator(pod, resources);
  const named = operator ?? { rendered: resource.rendered, path };
  const text = valueAt(named.rendered.object, named.path);
  return typeof text === 'string' && text.includes(reference)
    ? operator
    : (inConfigMap(reference, resources) ?? operator);
}
