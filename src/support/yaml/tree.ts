import {
  type Document,
  type DocumentOptions,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseAllDocuments,
  parseDocument,
  type ParseOptions,
  type ScalarTag,
  type SchemaOptions,
  visit,
} from 'yaml';
import type { KeyPath } from '../data.ts';
import { InputError, type Place } from '../errors.ts';
import { MAYBE_TYPED, readPlainScalar } from './dialect.ts';
import { invisibleInSyntax } from './invisible.ts';
import { lastOpening, reindent, restoreRanges } from './reindent.ts';

export interface YamlSyntax {
  /** The syntax tree, with a range on each node. */
  tree: Document.Parsed;
  /** The line, from 1, of an offset into the text. */
  lineAt: (offset: number) => number;
}

/** Each string or collection to indent takes another parse. This many characters are parsed at most. */
const REINDENTING_WORK = 2_000_000;

const plainTag: ScalarTag = { tag: '!plain', default: true, test: MAYBE_TYPED, resolve: readPlainScalar };

/** An error on `line` of a text that starts at `origin`. */
export function faultAt(message: string, line: number, origin?: Place): InputError {
  return new InputError(message, origin && { file: origin.file, line: (origin.line ?? 1) + line - 1 });
}

/** A parser's words without the piece of the text that they end with, which may be a password. */
export function withoutQuotation(message: string): string {
  return message.replace(/(?:(?<=\w): |(?<=escape sequence) | ["!]).*/s, '');
}

const OPTIONS: DocumentOptions & ParseOptions & SchemaOptions = {
  customTags: (tags) => [plainTag, ...tags],
  merge: true,
  uniqueKeys: false,
  strict: false,
  resolveKnownTags: false,
  prettyErrors: false,
  // Its warnings quote the text.
  logLevel: 'error',
};

function isBlank({ contents, errors }: Document.Parsed): boolean {
  return errors.length === 0 && (contents === null || (isScalar(contents) && contents.value === null));
}

/** The document of a text that has nothing but blank ones around it. */
function parseAmongBlanks(text: string) {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, { ...OPTIONS, lineCounter });
  const [tree = documents[0], ...others] = documents.filter((document) => !isBlank(document));
  return tree && others.length === 0 ? { tree, lineCounter } : undefined;
}

function parse(text: string) {
  const counter = new LineCounter();
  const first = { tree: parseDocument(text, { ...OPTIONS, lineCounter: counter }), lineCounter: counter };
  const hasSeveral = first.tree.errors.some(({ code }) => code === 'MULTIPLE_DOCS');
  const { tree, lineCounter } = (hasSeveral ? parseAmongBlanks(text) : undefined) ?? first;
  return { tree, lineCounter, lineAt: (offset: number) => lineCounter.linePos(offset).line };
}

/** The tree of a text whose only faults are lines that Kubernetes takes at any indentation. */
function parseReindented(written: string, refused: Document): YamlSyntax | undefined {
  let [text, tree] = [written, refused];
  for (let work = 0; work < REINDENTING_WORK; work += text.length) {
    const [fault] = tree.errors;
    const indented = fault && fault.code !== 'RESOURCE_EXHAUSTION' && reindent(text, tree, fault.pos[0]);
    if (!indented) break;
    const parsed = parse(indented);
    [text, tree] = [indented, parsed.tree];
    if (tree.errors.length > 0) continue;
    restoreRanges(tree, text, written, parsed.lineCounter);
    return parsed;
  }
  return undefined;
}

/** A cause that the parser's own words do not give away, with its line. The parser notices some a line early or late. */
function hiddenCause(text: string, noticed: number): { cause: string; line: number } | undefined {
  const lines = text.split('\n');
  const marker = lines.findIndex((line) => /^(?:<{7}|={7}|>{7})(?:\s|$)/.test(line));
  if (marker !== -1) return { cause: 'This line is left from a merge conflict. Resolve it.', line: marker + 1 };
  for (const line of [noticed - 2, noticed - 1, noticed, noticed + 1]) {
    const cause = invisibleInSyntax(lines[line - 1] ?? '');
    if (cause) return { cause, line };
  }
  return undefined;
}

/** Parses one document for its positions. `origin` is where the text starts, for errors. */
export function parseYamlTree(text: string, origin?: Place): YamlSyntax {
  const document = parse(text);
  const [fault] = document.tree.errors;
  if (!fault) return document;
  const reindented = parseReindented(text, document.tree);
  if (reindented) return reindented;
  const hidden = hiddenCause(text, document.lineAt(fault.pos[0]));
  if (hidden) throw faultAt(`This is not valid YAML. ${hidden.cause}`, hidden.line, origin);
  const message =
    fault.code === 'MULTIPLE_DOCS'
      ? 'A second YAML document starts here. Keep one document in this file.'
      : `This is not valid YAML: ${withoutQuotation(fault.message)}. Check the indentation and quotes.`;
  // What was never closed is noticed further down than where it opens.
  const opening = /Missing closing|end with a/.test(fault.message)
    ? lastOpening(document.tree, fault.pos[0])
    : undefined;
  throw faultAt(message, document.lineAt(opening ?? fault.pos[0]), origin);
}

export function isMergeKey(key: unknown): boolean {
  return isScalar(key) && typeof key.value === 'symbol';
}

/** The pair that gives a mapping its `key`: the last one, be it written out or merged in. */
function pairOf(node: unknown, key: string, tree: Document, seen = new Set<unknown>()): Pair | undefined {
  if (seen.has(node)) return undefined;
  seen.add(node);
  if (isAlias(node)) return pairOf(node.resolve(tree), key, tree, seen);
  if (!isMap(node)) return undefined;
  for (const pair of node.items.toReversed()) {
    if (isScalar(pair.key) && String(pair.key.value) === key) return pair;
    if (!isMergeKey(pair.key)) continue;
    for (const merged of isSeq(pair.value) ? pair.value.items : [pair.value]) {
      const found = pairOf(merged, key, tree, seen);
      if (found) return found;
    }
  }
  return undefined;
}

/** The line of the key or item at `path`, else of its nearest parent that is there. */
export function lineOfPath({ tree, lineAt }: YamlSyntax, path: KeyPath): number {
  let node: unknown = tree.contents;
  let offset = tree.contents?.range[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(tree);
    const pair = pairOf(node, String(key), tree);
    const start = pair ? pair.key : isSeq(node) ? node.items[Number(key)] : undefined;
    if (!isNode(start) || !start.range) break;
    offset = start.range[0];
    node = pair ? pair.value : start;
  }
  return lineAt(offset);
}

/** What is written in a document but lost, because its key comes again. */
export function overriddenIn(text: string): { key: string; text: string }[] {
  const lost: { key: string; text: string }[] = [];
  visit(parseYamlTree(text).tree, {
    Map(_, { items }) {
      const last = new Map(items.map((pair) => [String(pair.key), pair]));
      for (const pair of items) {
        const range = isNode(pair.value) && last.get(String(pair.key)) !== pair ? pair.value.range : undefined;
        if (range) lost.push({ key: String(pair.key), text: text.slice(range[0], range[1]) });
      }
    },
  });
  return lost;
}
