import { isMapping, type KeyPath, type Mapping, valueAt } from './data.ts';

export interface Leaf {
  path: KeyPath;
  value: string | number | boolean | null;
}

/** Every scalar in `value`, in order. */
export function leavesOf(root: unknown, start: KeyPath = []): Leaf[] {
  const leaves: Leaf[] = [];
  const visit = (value: unknown, path: KeyPath): void => {
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, [...path, index]));
    else if (isMapping(value)) for (const [key, item] of Object.entries(value)) visit(item, [...path, key]);
    else if (value !== undefined) leaves.push({ path, value: value as Leaf['value'] });
  };
  visit(root, start);
  return leaves;
}

/** A copy of `root` with `value` at `path`. What is not on the path is shared. */
export function withValueAt(root: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const items = Array.isArray(root) ? [...(root as unknown[])] : [];
    items[key] = withValueAt(items[key], rest, value);
    return items;
  }
  const mapping: Mapping = isMapping(root) ? root : {};
  return { ...mapping, [key]: withValueAt(Object.hasOwn(mapping, key) ? mapping[key] : undefined, rest, value) };
}

/** As Helm merges values. Mappings merge; anything else replaces. A null removes what lies below it. */
export function mergeValues(lower: unknown, upper: unknown): unknown {
  if (!isMapping(lower) || !isMapping(upper)) return upper;
  const merged = new Map(Object.entries(lower));
  for (const [key, value] of Object.entries(upper)) {
    if (value === null && merged.has(key)) merged.delete(key);
    else merged.set(key, mergeValues(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

export function startsWithKeys(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => key === path[index]);
}

/** Whether one of the paths leads through the other. */
export const overlap = (a: KeyPath, b: KeyPath) => startsWithKeys(a, b) || startsWithKeys(b, a);

export function endsWithKeys(path: KeyPath, suffix: KeyPath): boolean {
  return suffix.length <= path.length && startsWithKeys(path.slice(path.length - suffix.length), suffix);
}

/** The keys before the first list index. Helm replaces a list whole, so nothing below it can be set alone. */
export function keysAboveList(path: KeyPath): KeyPath {
  const index = path.findIndex((key) => typeof key === 'number');
  return index < 0 ? path : path.slice(0, index);
}

/** Values that make these changes, and no other, when laid over `below`: a changed list is there whole. */
export function overlay(below: Mapping, changes: { path: KeyPath; value: unknown }[]): Mapping {
  let values: unknown = {};
  for (const { path, value } of changes) {
    const list = keysAboveList(path);
    values = withValueAt(values, list, valueAt(values, list) ?? valueAt(below, list));
    values = withValueAt(values, path, value);
  }
  return values as Mapping;
}

export function samePath(a: KeyPath, b: KeyPath): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}

/** A path as --set spells it. */
export function dotted(path: KeyPath): string {
  const spell = (key: KeyPath[number]) => (typeof key === 'number' ? `[${key}]` : `.${key.replaceAll('.', '\\.')}`);
  return path.map(spell).join('').replace(/^\./, '');
}

export function isScalar(value: unknown): value is string | number | boolean | null {
  return value === null || (typeof value !== 'object' && value !== undefined);
}
