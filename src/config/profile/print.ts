import { Document, isMap, isScalar, visit } from 'yaml';
import type { WrittenProfile } from './schema.ts';

interface Remarks {
  top: string[];
  /** For each pool, in order. */
  pools: string[][];
}

const SHORT_ENOUGH_FOR_ONE_LINE = 80;

function asComment(lines: string[]): string | undefined {
  // A remark may quote the input, which must not end the comment or steer a terminal.
  return lines.map((line) => ` ${line.replace(/[\p{C}\s]+/gu, ' ')}`).join('\n') || undefined;
}

/** A profile in the format that users write. */
export function printProfile(profile: WrittenProfile, remarks: Remarks = { top: [], pools: [] }): string {
  const document = new Document(profile, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Collection(key, node) {
      const leaves = isMap(node) ? node.items.map(({ value }) => value) : node.items;
      node.flow = key !== null && leaves.every(isScalar) && JSON.stringify(node).length <= SHORT_ENOUGH_FOR_ONE_LINE;
    },
  });
  document.commentBefore = asComment(remarks.top) ?? null;
  for (const [index, lines] of remarks.pools.entries()) {
    const pool = document.getIn(['pools', index]);
    if (isMap(pool)) pool.commentBefore = asComment(lines);
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
