// Kubernetes lets a quoted string or a [flow] collection go on at any indentation, where YAML 1.2 does not. Such lines
// are indented, which changes no value, and the tree's offsets are then taken back to the text as it was written.
import { type Document, isCollection, isScalar, type LineCounter, visit } from 'yaml';

/** A string in double or single quotes, a comment, or a bracket. A quote inside a word opens nothing. */
const FLOW_TOKEN = /(?<![^\s,:[{])(?:"[^"\\]*(?:\\.[^"\\]*)*"?|'[^']*(?:''[^']*)*'?)|(?<=\s)#[^\n]*|[[\]{}]/gs;

const DEEPEST_INDENT = 80;

/** Where the last quoted string or outermost flow collection before `offset` opens. */
export function lastOpening(tree: Document, offset: number): number | undefined {
  let opening: number | undefined;
  visit(tree, {
    Value(_, node) {
      const start = node.range?.[0] ?? 0;
      if (start > offset) return visit.BREAK;
      if (!(isCollection(node) ? node.flow : isScalar(node) && node.type?.startsWith('QUOTE'))) return undefined;
      if (start < offset) opening = start;
      return visit.SKIP;
    },
  });
  return opening;
}

function closing(text: string, opening: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(opening).matchAll(FLOW_TOKEN)) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (depth === 0) return opening + index + token.length;
  }
  return undefined;
}

/** The text with the string or collection that broke off at `offset` indented; nothing if that is not the fault. */
export function reindent(text: string, tree: Document, offset: number): string | undefined {
  const start = lastOpening(tree, offset);
  const end = start === undefined ? undefined : closing(text, start);
  if (start === undefined || end === undefined || end <= offset) return undefined;
  const column = Math.min(start - text.lastIndexOf('\n', start), DEEPEST_INDENT);
  const indented = text.slice(start, end).replace(/\n *(?=[^\r\n ])/g, (margin) => margin.padEnd(column + 1));
  return indented.length === end - start ? undefined : text.slice(0, start) + indented + text.slice(end);
}

/** Takes the ranges in a tree of the `indented` text, and its `lines`, back to the `written` one. */
export function restoreRanges(tree: Document, indented: string, written: string, lines: LineCounter): void {
  const starts = [0, ...[...written.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const restore = (offset: number) => {
    const { line } = lines.linePos(offset);
    // Spaces were added at the start of a line, so count from its end.
    const fromEnd = (lines.lineStarts[line] ?? indented.length) - offset;
    return Math.max(starts[line - 1] ?? 0, (starts[line] ?? written.length) - fromEnd);
  };
  visit(tree, {
    Node(_, node) {
      if (node.range) node.range = [restore(node.range[0]), restore(node.range[1]), restore(node.range[2])];
    },
  });
  lines.lineStarts = starts;
}
