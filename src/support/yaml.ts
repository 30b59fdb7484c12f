import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { Location } from '../api.ts';
import type { KeyPath } from './data.ts';
import { InputError } from './errors.ts';

export interface YamlDocument {
  /** The syntax tree, with a range on each node. */
  tree: Document.Parsed;
  /** The line, from 1, of an offset into the text. */
  lineAt: (offset: number) => number;
}

/** Parses one document for its positions. `origin` is where the text starts, for errors. */
export function parseYamlTree(text: string, origin?: Location): YamlDocument {
  const lineCounter = new LineCounter();
  const tree = parseDocument(text, { merge: true, uniqueKeys: false, prettyErrors: false, lineCounter });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const [fault] = tree.errors;
  if (fault) {
    const location = origin && { file: origin.file, line: (origin.line ?? 1) + lineAt(fault.pos[0]) - 1 };
    throw new InputError(`This is not valid YAML: ${fault.message}. Check the indentation and quotes.`, location);
  }
  return { tree, lineAt };
}

/** The value of one document, as Kubernetes reads it. */
export function parseYaml(text: string, origin?: Location): unknown {
  return parseYamlTree(text, origin).tree.toJS();
}

/** The line of the key or item at `path`, else of its nearest parent that is there. */
export function lineOfPath({ tree, lineAt }: YamlDocument, path: KeyPath): number {
  let node: unknown = tree.contents;
  let offset = tree.contents?.range[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(tree);
    const pair = isMap(node)
      ? node.items.findLast((item) => isScalar(item.key) && String(item.key.value) === String(key))
      : undefined;
    const start = pair ? pair.key : isSeq(node) ? node.items[Number(key)] : undefined;
    if (!isNode(start) || !start.range) break;
    offset = start.range[0];
    node = pair ? pair.value : start;
  }
  return lineAt(offset);
}
