import { getOrSet, isMapping, type KeyPath } from '../../data.ts';

/** List indexes are those of the document before any change. */
export type YamlChange = ({ op: 'set'; value: unknown } | { op: 'delete' } | { op: 'append'; items: unknown[] }) & {
  path: KeyPath;
  /** Lines, each with its `#`, to put above the key if it is new. */
  comment?: string[];
  /** The keys that it is to follow if it is new. */
  beside?: readonly string[];
};

/** Changes gathered by path, so that two of them create a missing parent once. */
export interface ChangeTree {
  /** The node is replaced by this value before the rest applies. */
  set?: { value: unknown };
  deleted?: boolean;
  appended: unknown[];
  comment?: string[];
  beside?: readonly string[];
  children: Map<string, ChangeTree>;
}

const emptyTree = (): ChangeTree => ({ appended: [], children: new Map() });

/** The changes at a path. It is made, without any, if it is not there. */
export function subtreeAt(root: ChangeTree, path: KeyPath): ChangeTree {
  return path.reduce((patch, key) => getOrSet(patch.children, String(key), emptyTree), root);
}

export function changeTreeOf(changes: YamlChange[]): ChangeTree {
  const root = emptyTree();
  for (const change of changes) {
    const patch = subtreeAt(root, change.path);
    patch.comment ??= change.comment;
    patch.beside ??= change.beside;
    if (change.op === 'delete') patch.deleted = true;
    else if (change.op === 'set') patch.set = { value: change.value };
    else {
      const earlier = new Set(patch.appended.map((item) => JSON.stringify(item)));
      patch.appended.push(...change.items.filter((item) => !earlier.has(JSON.stringify(item))));
    }
  }
  return root;
}

/** Whether the patch has anything to write where nothing is. */
export function creates(patch: ChangeTree): boolean {
  if (patch.deleted) return false;
  return patch.set !== undefined || patch.appended.length > 0 || [...patch.children.values()].some(creates);
}

export function patched(original: unknown, patch: ChangeTree): unknown {
  const value = patch.set ? patch.set.value : original;
  const survivors = (entries: [string, unknown][]) =>
    entries.flatMap(([key, item]): [string, unknown][] => {
      const child = patch.children.get(key);
      return child?.deleted ? [] : [[key, child ? patched(item, child) : item]];
    });

  if (Array.isArray(value)) return [...survivors(Object.entries(value)).map(([, item]) => item), ...patch.appended];
  if (patch.appended.length > 0) return patch.appended;
  const own = isMapping(value) ? value : {};
  const added = [...patch.children].filter(([key, child]) => !Object.hasOwn(own, key) && creates(child));
  if (!isMapping(value) && added.length === 0) return value;
  return Object.fromEntries(
    survivors([...Object.entries(own), ...added.map(([key]): [string, unknown] => [key, null])]),
  );
}
