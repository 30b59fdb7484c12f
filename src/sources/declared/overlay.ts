// What Flux and Argo CD add to a folder's kustomization.
import { isMapping, type Mapping, valueAt } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { kustomizationIn, readKustomization } from '../../render/kustomize/kustomization.ts';
import { displayPath } from '../../support/paths.ts';
import { statOf } from '../../support/disk.ts';
import { pathWithin } from './checkout.ts';
import type { Field } from './field.ts';

/** The folder's own kustomization, if it has one. */
export function ownKustomization(folder: string, files: Files): Mapping | undefined {
  const file = kustomizationIn(folder);
  if (!file) return undefined;
  const value = readKustomization(file, folder, files).top?.value;
  return isMapping(value) ? value : {};
}

/** The list at `key` with `more`. An item replaces the one of its name, if `byName`. */
export function extended(own: Mapping, key: string, more: unknown[], { byName = false } = {}): Mapping {
  if (more.length === 0) return {};
  const names = new Set(byName ? more.map((item) => valueAt(item, ['name'])) : []);
  const kept = [own[key] ?? []].flat().filter((item) => !names.has(valueAt(item, ['name'])));
  return { [key]: [...kept, ...more] };
}

/** The `components` of a declaration, as a kustomization in `folder` spells them. */
export function componentsOf(spec: Field, folder: string, files: Files): string[] {
  return spec
    .items('components')
    .map((component) => pathWithin(folder, component.text(), component, files))
    .filter((component) => !spec.isOn('ignoreMissingComponents') || statOf(component))
    .map((component) => displayPath(folder, component));
}

/** The entries that are not empty. */
export function stated(fields: Record<string, string>): Mapping {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));
}
