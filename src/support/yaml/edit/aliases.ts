// A change to a node that has an anchor would show through each of its aliases.
import { isDeepStrictEqual } from 'node:util';
import { type Alias, type Document, isAlias, isCollection, isMap, isPair, type Node, type YAMLMap } from 'yaml';
import { type Mapping, valueAt } from '../../data.ts';
import { type ChangeTree, patched, subtreeAt } from './changes.ts';
import { keyOf, type YamlEntry } from './layout.ts';

const GONE = Symbol('the anchor is deleted');

/** Gives a mapping the merged keys that it would otherwise see change. False if one has to be absent instead. */
function overrideMerged(map: YAMLMap, patch: ChangeTree, before: Mapping, after: Mapping, tree: Document): boolean {
  const wanted = patched(map.toJS(tree), patch);
  const own = new Set(map.items.map(keyOf));
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => !own.has(key) && !isDeepStrictEqual(before[key], after[key]),
  );
  if (changed.some((key) => valueAt(wanted, [key]) === undefined)) return false;
  for (const key of changed) {
    const value = valueAt(wanted, [key]);
    patch.children.delete(key);
    if (!isDeepStrictEqual(value, after[key])) subtreeAt(patch, [key]).set = { value };
  }
  return true;
}

/**
 * Extends `root` to reach each alias whose anchor it changes, and returns what each would then stand for. The editor
 * writes an alias out wherever that is not the value that it should have.
 */
export function exposedAliases(tree: Document, root: ChangeTree): Map<Alias, unknown> {
  const exposed = new Map<Alias, unknown>();
  const anchors = new Map<string, { before: unknown; after: unknown } | undefined>();

  function visit(node: Node, path: string[], patch: ChangeTree | undefined, isGone: boolean, parent?: Node): void {
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor || isGone || patch?.deleted) return;
      const isMerge = path.at(-1) === '<<' && isMap(parent) && anchor.after !== GONE;
      const [before, after] = [anchor.before as Mapping, (anchor.after ?? {}) as Mapping];
      if (isMerge && overrideMerged(parent, subtreeAt(root, path.slice(0, -1)), before, after, tree)) return;
      subtreeAt(root, path);
      exposed.set(node, anchor.after);
      return;
    }
    const goes = isGone || patch?.deleted === true;
    if (node.anchor) {
      const before: unknown = goes || patch ? node.toJS(tree) : undefined;
      anchors.set(node.anchor, goes ? { before, after: GONE } : patch && { before, after: patched(before, patch) });
    }
    if (!isCollection(node)) return;
    for (const [index, entry] of (node.items as YamlEntry[]).entries()) {
      const key = isMap(node) ? keyOf(entry) : String(index);
      const child = (isPair(entry) ? entry.value : entry) as Node | null;
      if (child) visit(child, [...path, key], patch?.children.get(key), goes || patch?.set !== undefined, node);
    }
  }

  if (tree.contents) visit(tree.contents, [], root, false);
  return exposed;
}
