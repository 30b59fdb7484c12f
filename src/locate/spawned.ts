// The image of a pod or sidecar that is created later may stand in another object than the finding's.
import { wholeObject } from '../source/objects.ts';
import { isMapping, valueAt } from '../support/data.ts';
import type { Detection, Rendering } from '../types.ts';
import type { Member, SpawnedPod, Workload } from '../workload/types.ts';
import { samePath } from './field.ts';
import type { Target } from './types.ts';

function inOperator({ namedBy }: SpawnedPod, members: Member[]): Target | undefined {
  if (!namedBy) return undefined;
  const isOperator = ({ kind, name }: Workload) => kind === namedBy.kind && name === namedBy.name;
  const operator = members.find(({ workloads }) => workloads.some(isOperator));
  return operator && { rendered: operator.rendered, path: namedBy.path };
}

/** The entry that is this image, if there is only one. */
function inConfigMap(image: string, members: Member[]): Target | undefined {
  const [entry, rival] = members.flatMap(({ rendered }) => {
    const data = rendered.reference.kind === 'ConfigMap' && rendered.text.includes(image) && wholeObject(rendered).data;
    const keys = isMapping(data) ? Object.keys(data).filter((key) => data[key] === image) : [];
    return keys.map((key) => ({ rendered, path: ['data', key] }));
  });
  return rival ? undefined : entry;
}

/** The field of an operator or ConfigMap that holds the image, unless the detection's own field does. */
export function imageHolderOf(
  { member, workload, path, image }: Detection,
  { members }: Rendering,
): Target | undefined {
  const pod = workload?.spawned.find((own) => own.image.reference === image && samePath(own.image.path, path));
  if (!member || !pod) return undefined;
  const { reference } = pod.image;
  const operator = inOperator(pod, members);
  const named = operator ?? { rendered: member.rendered, path };
  const text = valueAt(named.rendered.object, named.path);
  return typeof text === 'string' && text.includes(reference)
    ? operator
    : (inConfigMap(reference, members) ?? operator);
}
