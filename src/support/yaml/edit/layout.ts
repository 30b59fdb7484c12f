import { escapeRegExp } from 'es-toolkit';
import { isCollection, isNode, isPair, isScalar, type Node, type Pair, stringify } from 'yaml';
import { isMapping } from '../../data.ts';
import type { ChangeTree } from './changes.ts';
import { lineAround, type Splice } from './splices.ts';

/** An entry of a mapping, or an item of a list. */
export type YamlEntry = Pair | Node;

const COLON = /\s*:(?:[ \t]+[&!]\S*)*/y;
/** A text that a literal block holds as it is. */
const PLAIN_LINES = /^(?! )(?:[ -~]*[!-~]\n)+$/;
const HEADER = /\|[-+\d]*/y;
export const COMMENTED_OUT = /^\s*#+\s*(?:- |[a-z][\w./-]*:\s)/;
const COMMA = /(?:\s|#.*)*,/y;

/** Where the nodes of one document lie in its text, and how that text spells new ones. */
export class Layout {
  readonly lineBreak: string;
  readonly isJson: boolean;
  readonly indent: number;

  constructor(
    readonly text: string,
    private readonly writesLiterals = true,
  ) {
    this.lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
    this.isJson = /^\s*(?:\[\s*)?\{\s*"/.test(text);
    this.indent = /^\w[^\r\n]*:\r?\n( +)\w/m.exec(text)?.[1]?.length ?? 2;
  }

  /** The end of `pattern`, a sticky expression, if it matches at `offset`. */
  after(pattern: RegExp, offset: number): number | undefined {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : undefined;
  }

  lineStart(offset: number): number {
    return lineAround(this.text, offset).start;
  }

  nextLineStart(offset: number): number {
    return lineAround(this.text, offset).end;
  }

  column(offset: number): number {
    return lineAround(this.text, offset).column;
  }

  startsLine(offset: number): boolean {
    return this.text.slice(this.lineStart(offset), offset).trim() === '';
  }

  start(entry: YamlEntry): number {
    const node = isPair(entry) ? entry.key : entry;
    return (isNode(node) && node.range?.[0]) || 0;
  }

  /** Where the dash of a block list's item is. */
  dash(item: YamlEntry, listStart: number): number {
    const column = this.column(listStart);
    let line = this.lineStart(this.start(item));
    while (line + column > listStart && !/^ *-$/.test(this.text.slice(line, line + column + 1))) {
      line = this.lineStart(line - 1);
    }
    return line + column;
  }

  /** Past the colon, and any anchor or tag. */
  valueStart(pair: Pair): number {
    const keyEnd = isNode(pair.key) ? this.end(pair.key) : 0;
    return this.after(COLON, keyEnd) ?? keyEnd;
  }

  /** The end of the content. The parser's own ranges run on over line breaks and comments. */
  end(entry: YamlEntry): number {
    if (isPair(entry)) return isWritten(entry.value) ? this.end(entry.value) : this.valueStart(entry);
    if (isCollection(entry) && !entry.flow) return this.end(entry.items.at(-1) as YamlEntry);
    const [start = 0, end = 0] = entry.range ?? [];
    return start + this.text.slice(start, end).replace(/\r?\n$/, '').length;
  }

  /** The comma that follows an entry of a flow collection. */
  comma(entry: YamlEntry): number | undefined {
    const end = this.after(COMMA, this.end(entry));
    return end === undefined ? undefined : end - 1;
  }

  /** A value on one line. `like` is the node that it replaces, whose quotes it keeps. */
  inline(value: unknown, like?: unknown): string {
    if (Array.isArray(value) || isMapping(value)) {
      const entries = this.inlineEntries(value).join(', ');
      return Array.isArray(value) ? `[${entries}]` : `{${entries}}`;
    }
    const quotes = isScalar(like) ? like.type : undefined;
    if (typeof value !== 'string' || this.isJson || quotes === 'QUOTE_DOUBLE') return JSON.stringify(value);
    if (quotes === 'QUOTE_SINGLE' && /^[ -~]*$/.test(value)) return `'${value.replaceAll("'", "''")}'`;
    return isPlain(value) ? value : JSON.stringify(value);
  }

  /** Puts a text in place of the lines of `like`, if that is a literal block that can hold it. */
  inLiteral(value: unknown, like: unknown): Splice[] | undefined {
    if (!isScalar(like) || like.type !== 'BLOCK_LITERAL' || typeof value !== 'string' || !/^\S/.test(value))
      return undefined;
    const start = this.nextLineStart(this.start(like));
    const old = this.text.slice(start, this.end(like)).trimEnd();
    const indent = /^ +(?=\S)/.exec(old)?.[0];
    if (indent === undefined) return undefined;
    const lines = value
      .trimEnd()
      .split('\n')
      .map((line) => line && indent + line);
    const body = { start, end: start + old.length, text: lines.join(this.lineBreak) };
    if (value.endsWith('\n') === String(like.value).endsWith('\n')) return [body];
    const header = this.start(like);
    return [
      { start: header, end: this.after(HEADER, header) ?? header, text: value.endsWith('\n') ? '|' : '|-' },
      body,
    ];
  }

  inlineEntries(collection: object): string[] {
    return Object.entries(collection).map(([key, item]) =>
      Array.isArray(collection) ? this.inline(item) : `${this.inline(key)}: ${this.inline(item)}`,
    );
  }

  /** Whether the entry ends the text in a block scalar with no final line break, to which a new line would add one. */
  endsInOpenText(entry: YamlEntry): boolean {
    const node = isPair(entry) ? entry.value : entry;
    if (isCollection(node)) return !node.flow && this.endsInOpenText(node.items.at(-1) as YamlEntry);
    const isBlock = isScalar(node) && (node.type === 'BLOCK_LITERAL' || node.type === 'BLOCK_FOLDED');
    return isBlock && this.end(node) === this.text.length;
  }

  /** Past the comments that follow an entry and are indented under it, such as an example of its content. */
  endOfRemarks(entry: YamlEntry, column: number): number {
    const end = this.end(entry);
    const remarks = new RegExp(String.raw`[^\n]*(?:\n {${column + 1},}#[^\n]*)+`, 'y');
    // Those at its own column are its too, unless they lead to the next key.
    const loose = new RegExp(String.raw`[^\n]*(?:\n {${column},}#[^\n]*)+(?![^\n]|\n {${column},}\S)`, 'y');
    return (isPair(entry) ? this.after(loose, end) : undefined) ?? this.after(remarks, end) ?? end;
  }

  /** The start of the line that holds `offset`, or of the comments just above it. */
  startOfComments(offset: number): number {
    const indent = ' '.repeat(this.column(offset));
    let start = this.lineStart(offset);
    while (start > 0 && this.text.startsWith(`${indent}#`, this.lineStart(start - 1)))
      start = this.lineStart(start - 1);
    return start;
  }

  /** Likewise, but without a comment that heads the text, and without entries that were commented out. */
  startOfOwnComment(offset: number): number {
    const first = this.startOfComments(offset);
    let start = this.lineStart(offset);
    while (first > 0 && start > first && !COMMENTED_OUT.test(this.text.slice(this.lineStart(start - 1), start)))
      start = this.lineStart(start - 1);
    return start;
  }

  /** The line at which `key` stands commented out, among the comments that follow one of a mapping's entries. */
  commentedOut(key: string, entries: YamlEntry[], column: number): number | undefined {
    const comments = new RegExp(
      String.raw`(?:[ \t]*(?:#.*)?\r?\n)*?(?= {${column}}# ?${escapeRegExp(key)}:(?:\s*[[{|]|[ \t]*\r?$))`,
      'my',
    );
    return entries.map((entry) => this.after(comments, this.nextLineStart(this.end(entry)))).find(Boolean);
  }

  followsBlankLine(offset: number): boolean {
    const start = this.startOfComments(offset);
    return start > 0 && this.text.slice(this.lineStart(start - 1), start).trim() === '';
  }

  /** Puts a collection, in block style, below the line that holds `offset`. `patch` has the comments for its keys. */
  blockBelow(offset: number, collection: object, column: number, patch?: ChangeTree, isSpaced = false): Splice {
    const start = this.nextLineStart(offset);
    const lines = [...(isSpaced ? [''] : []), ...indented(this.blockLines(collection, patch), column)];
    const isLineOpen = start > 0 && this.text[start - 1] !== '\n';
    const staysOpen = isLineOpen && !lines.some((line) => line.endsWith(' |'));
    return {
      start,
      end: start,
      text: [...(isLineOpen ? [''] : []), ...lines, ...(staysOpen ? [] : [''])].join(this.lineBreak),
    };
  }

  /** Puts it above the entry that starts at `offset`, and above that entry's comments unless they head the text. */
  blockAbove(offset: number, collection: object, column: number, patch?: ChangeTree): Splice {
    const start = this.startOfComments(offset) || this.lineStart(offset);
    const lines = indented(this.blockLines(collection, patch), column);
    return { start, end: start, text: [...lines, ''].join(this.lineBreak) };
  }

  private blockLines(collection: object, patch?: ChangeTree): string[] {
    return Object.entries(collection).flatMap(([key, item]: [string, unknown]) => {
      const lead = Array.isArray(collection) ? '-' : `${this.inline(key)}:`;
      const own = patch?.children.get(key);
      const comment = own?.comment ?? [];
      if (this.writesLiterals && typeof item === 'string' && PLAIN_LINES.test(item))
        return [...comment, `${lead} |`, ...indented(item.trimEnd().split('\n'), this.indent)];
      if (!hasEntries(item)) return [...comment, `${lead} ${this.inline(item)}`];
      const lines = this.blockLines(item, own);
      if (lead === '-') return lines.map((line, index) => (index === 0 ? '- ' : '  ') + line);
      return [...comment, lead, ...indented(lines, this.indent)];
    });
  }
}

const indented = (lines: string[], by: number) => lines.map((line) => ' '.repeat(by) + line);

/** False for the value of `key:`, which takes no room. */
export function isWritten(node: unknown): node is Node {
  return isNode(node) && node.range?.[0] !== node.range?.[1];
}

export function hasEntries(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

/** Whether Kubernetes, which reads `yes` and `on` as booleans, takes this for a string without quotes. */
function isPlain(text: string): boolean {
  return /^[a-z][\w./-]*$/i.test(text) && yamlText(text) === `${text}\n`;
}

/** In block style, with no folded line and no alias. */
export const yamlText = (value: unknown) =>
  stringify(value, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });

export function keyOf(entry: YamlEntry): string {
  const key = isPair(entry) ? entry.key : undefined;
  if (!isScalar(key)) return '';
  return typeof key.value === 'symbol' ? '<<' : String(key.value);
}
