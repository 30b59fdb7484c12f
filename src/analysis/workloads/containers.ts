import { memoize } from 'es-toolkit';
import { labelsAt, listAt, qualifiedKindOf, textAt } from '../../model/fields.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { Workload } from '../../model/workload.ts';
import { type KeyPath } from '../../support/data.ts';

export interface Container {
  /** As rendered. */
  fields: unknown;
  name: string;
  /** Keys into the object. */
  path: KeyPath;
}

/** A string, with the keys that lead to it or to the field that brings it in. */
export interface Sourced {
  text: string;
  path: KeyPath;
}

/** The data of the release's ConfigMap of this name; empty if there is none. */
export type ConfigMaps = (namespace: string, name: string | undefined) => Record<string, string>;

export function configMapsOf(objects: RenderedObject[]): ConfigMaps {
  const byName = new Map(
    objects
      .filter(({ reference }) => qualifiedKindOf(reference) === 'ConfigMap')
      .map((rendered) => [`${rendered.reference.namespace}/${rendered.reference.name}`, rendered]),
  );
  const dataOf = memoize((key: string) => {
    const rendered = byName.get(key);
    return rendered ? labelsAt(wholeObject(rendered), ['data']) : {};
  });
  return (namespace, name) => dataOf(`${namespace}/${name}`);
}

/** Init containers first. */
export function containersOf({ pod, path, fieldPaths }: Pick<Workload, 'pod' | 'path' | 'fieldPaths'>): Container[] {
  return ['initContainers', 'containers'].flatMap((list) =>
    listAt(pod.spec, [list]).map((fields, index) => ({
      fields,
      name: textAt(fields, ['name']) ?? `${list}[${index}]`,
      path: [...(fieldPaths[list] ?? [...path, list]), index],
    })),
  );
}

/** Replaces `$(NAME)` as the kubelet does. */
function substitute(text: string, environment: Map<string, Sourced>): string {
  return text.replace(/\$\((\w+)\)/g, (reference, name: string) => environment.get(name)?.text ?? reference);
}

/** The variables whose values the release itself decides. */
export function environmentOf({ fields, path }: Container, namespace: string, configMaps: ConfigMaps) {
  const environment = new Map<string, Sourced>();
  listAt(fields, ['envFrom']).forEach((source, index) => {
    const prefix = textAt(source, ['prefix']) ?? '';
    for (const [name, text] of Object.entries(configMaps(namespace, textAt(source, ['configMapRef', 'name']))))
      environment.set(prefix + name, { text, path: [...path, 'envFrom', index] });
  });
  listAt(fields, ['env']).forEach((variable, index) => {
    const name = textAt(variable, ['name']) ?? '';
    const value = textAt(variable, ['value']);
    const key = (field: string) => textAt(variable, ['valueFrom', 'configMapKeyRef', field]) ?? '';
    const text = value ? substitute(value, environment) : textAt(configMaps(namespace, key('name')), [key('key')]);
    if (text === undefined) environment.delete(name);
    else environment.set(name, { text, path: [...path, 'env', index, value ? 'value' : 'valueFrom'] });
  });
  return environment;
}

/** The container's command and arguments. */
export function commandLineOf({ fields, path }: Container, environment: Map<string, Sourced>): Sourced[] {
  return ['command', 'args'].flatMap((list) =>
    listAt(fields, [list]).flatMap((word, index) =>
      typeof word === 'string' ? { text: substitute(word, environment), path: [...path, list, index] } : [],
    ),
  );
}
