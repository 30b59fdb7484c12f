// What became of a sample in a render.
import type { Violation, RenderedChart } from '../../model/analysis.ts';
import type { Location } from '../../model/api.ts';
import { auditedPathsOf, pathOfField, standsForNodeAffinity } from '../../model/placement-fields.ts';
import type { Resource } from '../../model/workload.ts';
import { type KeyPath, valueAt } from '../../support/data.ts';
import { dotted, leavesOf, startsWithKeys } from '../../support/keys.ts';
import { overriddenIn } from '../../support/yaml/tree.ts';
import { podsIn } from '../placement/installs.ts';
import type { OfferedValue } from '../placement/offered.ts';
import { expectedOf, firstLost, holds } from '../placement/samples.ts';

export interface Fault {
  how: 'refused' | 'schema' | 'invalid' | 'stray' | 'incomplete' | 'repeated' | 'overridden' | 'twice' | 'spoils';
  /** Helm's cause, the API server's objection, or the keys of the place or the entry. */
  detail: string;
  /** As Helm names it. */
  template?: string;
  location?: Location;
  resource?: Resource;
  /** Keys into the resource. */
  path?: KeyPath;
}

/** An operator is handed placement values in these, for the pods that it creates. */
const FREE_TEXT = new Set<unknown>(['args', 'command', 'env', 'annotations']);
const PART_OF_SAMPLE = /^(?:nodeAffinity|pod(?:Anti)?Affinity|\w+DuringScheduling\w+|key|topologyKey)$/;
const TAKES_ANYTHING = /^(?:ConfigMap|Secret|PersistentVolume|RuntimeClass|StorageClass)$/;

/** Where the token stands in one of Kubernetes' own kinds, outside the placement fields. */
function strayPath(resource: Resource, token: string): KeyPath | undefined {
  const { rendered } = resource;
  const { apiVersion, kind } = rendered.reference;
  if (apiVersion.includes('.') || TAKES_ANYTHING.test(kind)) return undefined;
  const fields = auditedPathsOf(resource);
  const stray = leavesOf(rendered.object).find(
    ({ path, value }) =>
      holds([path, value], token) &&
      !path.some((key) => FREE_TEXT.has(key)) &&
      !fields.some((field) => startsWithKeys(path, field)),
  );
  if (!stray) return undefined;
  const end = stray.path.findIndex((key) => PART_OF_SAMPLE.test(String(key)) || holds(key, token));
  return end < 0 ? stray.path : stray.path.slice(0, end);
}

function faultIn(resource: Resource, value: OfferedValue, invalid: Violation[]): Omit<Fault, 'resource'> | undefined {
  const { token, field } = value;
  const { object, text } = resource.rendered;
  const stray = strayPath(resource, token);
  if (stray) return { how: 'stray', detail: dotted(stray), path: stray };
  const fields = resource.workloads.map((workload) => pathOfField(workload, field));
  const objection = invalid.find(
    (own) =>
      own.resource?.rendered === resource.rendered &&
      (holds(valueAt(object, own.path), token) ||
        fields.some((path) => startsWithKeys(own.path, path) && holds(valueAt(object, path), token))),
  );
  if (objection) return { how: 'invalid', detail: objection.message.replace(/^.*?: /s, ''), path: objection.path };
  const losses = fields.map((path) => ({ path, lost: firstLost(expectedOf(value), valueAt(object, path)) }));
  if (losses.some(({ lost }) => !lost)) {
    const isTwice =
      text.split(`${field}:`).length > fields.length + 1 && overriddenIn(text).some(({ key }) => key === field);
    return isTwice ? { how: 'twice', detail: field } : undefined;
  }
  const repeated = fields.length > 0 ? overriddenIn(text).find((pair) => pair.text.includes(token)) : undefined;
  if (repeated) return { how: holds(object, token) ? 'repeated' : 'overridden', detail: repeated.key };
  const loss = losses.find(({ path }) => holds(valueAt(object, path), token));
  const lost = loss?.lost?.slice(Number(standsForNodeAffinity(value.path)));
  return lost && { how: 'incomplete', detail: dotted([...value.path, ...lost]), path: loss?.path };
}

/** A field of a pod that now ends in stray punctuation, as from a character left behind an action. */
export function spoiltFields(before: RenderedChart, after: RenderedChart): Fault[] {
  const earlier = new Map(podsIn(before).map(({ id, workload }) => [id, workload.pod.spec]));
  return podsIn(after).flatMap(({ id, resource, workload }): Fault[] => {
    const spoilt = leavesOf(earlier.get(id)).find(({ path, value }) => {
      const [was, now] = [String(value), valueAt(workload.pod.spec, path)];
      return typeof now === 'string' && was !== '' && now.startsWith(was) && /^[^\w\s]+$/.test(now.slice(was.length));
    });
    if (!spoilt) return [];
    const detail = `${dotted(spoilt.path)} into ${JSON.stringify(valueAt(workload.pod.spec, spoilt.path))}`;
    return [{ how: 'spoils', detail, resource, template: resource.rendered.template }];
  });
}

/** `invalid` are the fields that the API server would not take, and did without the samples. */
export function faultsOf(value: OfferedValue, { resources }: RenderedChart, invalid: Violation[]): Fault[] {
  return resources.flatMap((resource) => {
    const fault = resource.rendered.text.includes(value.token) && faultIn(resource, value, invalid);
    return fault ? { ...fault, resource, template: resource.rendered.template } : [];
  });
}
