import { isAlias, isMap, isNode, isPair, isScalar, isSeq, type Node } from 'yaml';
import type { Mapping } from '../data.ts';
import { addPair, MERGE_KEY } from './dialect.ts';
import { isMergeKey } from './tree.ts';

/** A value, with the characters and levels that it would take to write out. */
interface Expanded {
  value: unknown;
  size: number;
  depth: number;
}

/** Each is called with the offset of the node in question, and throws to refuse it. */
interface ExpansionChecks {
  alias: (offset: number, size: number | undefined) => void;
  depth: (offset: number, depth: number) => void;
}

/** The least that a node takes in JSON, with its punctuation. */
const NODE_SIZE = 4;

const offsetOf = (node: Node) => node.range?.[0] ?? 0;

/** The value of a syntax tree. Aliases share their anchor's value, so a bomb is measured without going off. */
export function expand(root: unknown, check: ExpansionChecks): unknown {
  const anchors = new Map<string, Expanded>();

  function collect(items: unknown[], into: unknown[] | Mapping): Expanded {
    const total = { value: into, size: NODE_SIZE, depth: 1 };
    const read = (node: unknown) => {
      const { value, size, depth } = visit(node);
      total.size += size;
      total.depth = Math.max(total.depth, depth + 1);
      return value;
    };
    for (const item of items) {
      if (Array.isArray(into)) into.push(read(item));
      else if (isPair(item)) addPair(into, isMergeKey(item.key) ? MERGE_KEY : read(item.key), read(item.value));
    }
    return total;
  }

  function build(node: unknown): Expanded {
    if (isMap(node)) return collect(node.items, {});
    if (isSeq(node)) return collect(node.items, []);
    const value = isScalar(node) ? node.value : null;
    return { value, size: NODE_SIZE + (typeof value === 'string' ? value.length : 0), depth: 0 };
  }

  function visit(node: unknown): Expanded {
    if (!isNode(node)) return build(null);
    if (isAlias(node)) {
      const anchored = anchors.get(node.source);
      check.alias(offsetOf(node), anchored?.size);
      return anchored ?? build(null);
    }
    const expanded = build(node);
    check.depth(offsetOf(node), expanded.depth);
    if (node.anchor) anchors.set(node.anchor, expanded);
    return expanded;
  }

  return visit(root).value;
}
