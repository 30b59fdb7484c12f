import { memoize, uniqBy } from 'es-toolkit';

/** Keys and list indexes that lead into a document. */
export type KeyPath = (string | number)[];

export type NonEmpty<Item> = [Item, ...Item[]];
export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Mapping)[key];
  }
  return value;
}

/** A string, or a number as written without quotes; empty for anything else. */
export function asText(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asMapping(value: unknown): Mapping {
  return isMapping(value) ? value : {};
}

/** Of a list or a mapping. */
export function entriesOf(value: unknown): [KeyPath[number], unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isMapping(value) ? Object.entries(value) : [];
}

export function isEmpty(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** Keeps the order of the items and takes any key, neither of which an object's keys would. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, NonEmpty<Item>> {
  const groups = new Map<Key, NonEmpty<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first of the items that share a key, which by default is their content. */
export function distinct<Item>(items: Item[], keyOf = (item: Item): unknown => item): Item[] {
  return uniqBy(items, (item) => JSON.stringify(keyOf(item)));
}

/** Orders by code unit, so that output is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedEntries<Value>(record: Record<string, Value>): [string, Value][] {
  return Object.entries(record).sort(([a], [b]) => compareText(a, b));
}

/** Makes the value on first use. After a throw it tries again, where es-toolkit's `once` would give undefined. */
export function once<Value>(make: () => Value): () => Value {
  return memoize(make, { getCacheKey: () => 0 });
}

/** What a Map or a WeakMap has for the key; made and kept, if it has nothing yet. */
export function getOrSet<Key, Value>(
  known: Pick<Map<Key, Value>, 'has' | 'get'> & { set: (key: Key, value: Value) => unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Value;
}

/** Keeps each answer for as long as its key lives. */
export function memoizeWeakly<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => getOrSet(known, key, () => make(key));
}
