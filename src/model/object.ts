import { type KeyPath, type Mapping, valueAt } from '../support/data.ts';
import type { Place } from '../support/errors.ts';
import type { YamlReader } from '../support/yaml/parse.ts';
import { documentOf, type YamlFile, type YamlPlace } from '../support/yaml/place.ts';
import type { ObjectReference } from './api.ts';
import { annotationsOf } from './fields.ts';

export interface RenderedObject {
  /** With the release's namespace where the object names none. */
  reference: ObjectReference;
  /** For bulky kinds that no built-in rule looks into, only apiVersion, kind and metadata: see `wholeObject`. */
  object: Mapping;
  /** Where `object` is only the head: parses the rest. */
  whole?: () => Mapping;
  /** The YAML document that holds it. */
  text: string;
  /** The line on which `text` starts in the manifest or the render. */
  line: number;
  /** Where the object is in that document: empty, but for the items of a List. */
  pathInDocument: KeyPath;
  /** Charts: the template as Helm names it, such as web/charts/db/templates/a.yaml. */
  template?: string;
  /** Where a release has several manifests: the one that holds it. */
  file?: YamlFile;
  /** Argo CD applies it. */
  synced?: true;
  /** What it was before its variables were filled in. */
  built?: RenderedObject;
  /** The fields that were set aside, since only the cluster knows their values. */
  unknown?: KeyPath[];
  /** Where a patch gave a field of a chart's object its value, if one did. */
  patchedAt?: (path: KeyPath) => Place | undefined;
}

/** The object with its body, even if it is of a kind whose body was left unparsed. */
export function wholeObject({ object, whole }: RenderedObject): Mapping {
  return whole?.() ?? object;
}

/** An object's YAML less its metadata, which every new version of a chart changes. */
export const withoutMetadata = (text: string) => text.replace(/^metadata:\n(?:[ #].*\n|\n)*/m, '');

/** Where the object is written in a manifest. */
export function placeOfObject(rendered: RenderedObject, file: YamlFile = { text: '' }, read?: YamlReader): YamlPlace {
  return documentOf(file, rendered, read).at(...rendered.pathInDocument);
}

/** The containers of an object that is laid out like one of Kubernetes' own workloads, whatever its kind. */
export function coreContainersOf(object: unknown): unknown[] | undefined {
  const controller = valueAt(object, ['spec', 'jobTemplate']) ?? object;
  const containers = valueAt(valueAt(controller, ['spec', 'template']) ?? object, ['spec', 'containers']);
  return Array.isArray(containers) ? containers : undefined;
}

/** The same object, changed. Its text stays, so that its lines can still be found. */
export function withObject(rendered: RenderedObject, object: Mapping): RenderedObject {
  return rendered.whole ? { ...rendered, whole: () => object } : { ...rendered, object };
}

/** "Deployment web" */
export const objectName = ({ kind, name }: Pick<ObjectReference, 'kind' | 'name'>) => `${kind} ${name}`;

/** The Helm hook events of an object. */
export function helmEventsOf({ object }: RenderedObject): string[] {
  const events = annotationsOf(object)['helm.sh/hook']?.split(',') ?? [];
  return events.map((event) => event.trim().toLowerCase()).filter(Boolean);
}
