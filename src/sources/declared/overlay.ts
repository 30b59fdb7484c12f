// What Flux and Argo CD add to a folder's kustomization.
import { pickBy } from 'es-toolkit';
import { asMapping, type Mapping, valueAt } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { kustomizationIn, readKustomization } from '../../render/kustomize/kustomization.ts';
import { displayPath } from '../../support/paths.ts';
import { statOf } from '../../support/disk.ts';
import { pathWithin } from './checkout.ts';
import type { Field } from './field.ts';

/** The folder's own kustomization, if it has one. */
export function ownKustomization(folder: string, files: Files): Mapping | undefined {
  const file = kustomizationIn(folder);
  return file === undefined ? undefined : asMapping(readKustomization(file, folder, files).top?.value);
}

/** The list at `key` with `more`. With `combine`, an item takes the place of the one of its name. */
export function extended(
  own: Mapping,
  key: string,
  more: unknown[],
  combine?: (old: Mapping, given: Mapping) => Mapping,
): Mapping {
  if (more.length === 0) return {};
  const list: unknown[] = [own[key] ?? []].flat();
  for (const item of more) {
    const index = combine ? list.findIndex((old) => valueAt(old, ['name']) === valueAt(item, ['name'])) : -1;
    list[index < 0 ? list.length : index] = combine?.(asMapping(list[index]), asMapping(item)) ?? item;
  }
  return { [key]: list };
}

/** The `components` of a declaration, as a kustomization in `folder` spells them. */
export function componentsOf(spec: Field, folder: string, files: Files): string[] {
  return spec
    .items('components')
    .map((component) => pathWithin(folder, component.text(), component, files))
    .filter((component) => !spec.isOn('ignoreMissingComponents') || statOf(component))
    .map((component) => displayPath(folder, component));
}

/** The namespace and the affixes of names that a declaration sets. It keeps its namespace at `namespaceKey`. */
export function namingOf(spec: Field, namespaceKey: string): Mapping {
  const naming = {
    namespace: spec.text(namespaceKey),
    namePrefix: spec.text('namePrefix'),
    nameSuffix: spec.text('nameSuffix'),
  };
  return pickBy(naming, (text) => text !== '');
}
