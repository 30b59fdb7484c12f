import { asList, isMapping, type KeyPath, type Mapping, valueAt } from '../support/data.ts';
import type { ObjectReference } from './api.ts';

// A rendered field may have any type. These read one, and take the wrong type for absence.

export function textAt(root: unknown, path: KeyPath): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function countAt(root: unknown, path: KeyPath): number | undefined {
  const value = valueAt(root, path);
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 ? value : undefined;
}

export function mappingAt(root: unknown, path: KeyPath): Mapping | undefined {
  const value = valueAt(root, path);
  return isMapping(value) ? value : undefined;
}

export function listAt(root: unknown, path: KeyPath): unknown[] {
  return asList(valueAt(root, path));
}

/** Labels, annotations or a selector. The API server stores null as the empty string. */
export function labelsAt(root: unknown, path: KeyPath): Record<string, string> {
  const spell = (value: unknown) => (typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value));
  return Object.fromEntries(Object.entries(mappingAt(root, path) ?? {}).map(([key, value]) => [key, spell(value)]));
}

export const labelsOf = (object: unknown) => labelsAt(object, ['metadata', 'labels']);
export const annotationsOf = (object: unknown) => labelsAt(object, ['metadata', 'annotations']);

/** Helm leaves it when it leaves its release. */
export const isKeptByHelm = (object: unknown) =>
  annotationsOf(object)['helm.sh/resource-policy']?.trim().toLowerCase() === 'keep';

/** Empty for the core group. */
export const groupOf = (apiVersion: string) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** `Deployment.apps`, or `Pod` in the core group: a kind's name is only unique within its group. */
export function qualifiedKind(kind: string, group: string): string {
  return group === '' ? kind : `${kind}.${group}`;
}

export function qualifiedKindOf({ apiVersion, kind }: Pick<ObjectReference, 'apiVersion' | 'kind'>): string {
  return qualifiedKind(kind, groupOf(apiVersion));
}
