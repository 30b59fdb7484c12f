import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  type Pair,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { valueAt } from '../../data.ts';
import { parseYamlTree } from '../tree.ts';
import { exposedAliases } from './aliases.ts';
import { type ChangeTree, changeTreeOf, creates, patched, type YamlChange } from './changes.ts';
import { type Cut, keepingComments, keepsComments } from './comments.ts';
import { hasEntries, isWritten, keyOf, Layout, type YamlEntry } from './layout.ts';
import { applySplices, type Splice } from './splices.ts';

type Collection = YAMLMap | YAMLSeq;

const SPACES = /[ \t]*/y;
const BLANK_OR_COMMENT = /[ \t]*(?:#.*)?(?=[\r\n])/y;

const cut = (start: number, end: number): Splice => ({ start, end, text: '' });
const insert = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });

/** Turns changes to one YAML or JSON document into splices that leave every other value, and every comment, alone. */
export class YamlEditor {
  private readonly tree: Document.Parsed;
  private layout: Layout;
  private aliases = new Map<Alias, unknown>();

  constructor(text: string, { tree } = parseYamlTree(text)) {
    this.tree = tree;
    this.layout = new Layout(text);
  }

  splices(changes: YamlChange[]): Splice[] {
    const { text } = this.layout;
    const splices = this.splicesFor(changes);
    const addsLiteral = splices.some((splice) => / \|\r?\n/.test(splice.text));
    if (!addsLiteral || keepsComments(text, applySplices(text, splices))) return splices;
    // A literal block would take in the indented comments that follow it.
    this.layout = new Layout(text, false);
    return this.splicesFor(changes);
  }

  private splicesFor(changes: YamlChange[]): Splice[] {
    const patch = changeTreeOf(changes);
    const root = this.tree.contents;
    if (/[\s[,]&\w/.test(this.layout.text)) this.aliases = exposedAliases(this.tree, patch);
    if (isWritten(root)) return keepingComments(this.patchEntry(root, patch, false), this.layout);
    const value = patched(undefined, patch);
    return hasEntries(value) ? [this.layout.blockBelow(this.layout.text.length, value, 0, patch)] : [];
  }

  private patchEntry(entry: YamlEntry, patch: ChangeTree, inFlow: boolean): Splice[] {
    const node = isPair(entry) ? entry.value : entry;
    if (isCollection(node) && !patch.set) {
      const splices = this.patchCollection(node, patch, inFlow || node.flow === true);
      if (splices) return splices;
    }
    const before = this.valueOf(node);
    const after = patched(before, patch);
    const untouched = isAlias(node) && this.aliases.has(node) ? this.aliases.get(node) : before;
    if (JSON.stringify(untouched) === JSON.stringify(after)) return [];
    if (isPair(entry)) return this.replaceValue(entry, after, inFlow, patch);
    return [{ start: this.layout.start(entry), end: this.layout.end(entry), text: this.layout.inline(after, entry) }];
  }

  /** Undefined when none of its entries stays, so that it has to be written anew. */
  private patchCollection(node: Collection, patch: ChangeTree, inFlow: boolean): Splice[] | undefined {
    const entries = node.items as YamlEntry[];
    // A List may hold thousands of objects, each with a fix of its own.
    if (!isMap(node) && patch.appended.length === 0 && ![...patch.children.values()].some(({ deleted }) => deleted)) {
      return [...patch.children].flatMap(([index, child]) => {
        const item = entries[Number(index)];
        return item ? this.patchEntry(item, child, inFlow) : [];
      });
    }
    const keys = entries.map((entry, index) => (isMap(node) ? keyOf(entry) : String(index)));
    const patchAt = (index: number) => patch.children.get(keys[index] ?? '');
    const kept = entries.filter((_, index) => !patchAt(index)?.deleted);
    const last = kept.at(-1);
    if (!last) return undefined;

    // Of duplicate keys, the last one counts.
    const inner = entries.flatMap((entry, index) => {
      const child = patchAt(index);
      const counts = child && !child.deleted && (!isMap(node) || keys.lastIndexOf(keys[index] ?? '') === index);
      return counts ? this.patchEntry(entry, child, inFlow) : [];
    });
    const gone = entries.filter((_, index) => patchAt(index)?.deleted);
    const added = isMap(node) ? this.newEntries(node, keys, patch) : patch.appended;
    return [
      ...inner,
      ...(inFlow ? this.cutFromFlow(entries, gone, last) : this.cutFromBlock(node, patch, gone)),
      ...(hasEntries(added)
        ? [inFlow ? this.addToFlow(last, added) : this.addToBlock(node, kept, last, added, patch)]
        : []),
    ];
  }

  private newEntries(node: Collection, keys: string[], patch: ChangeTree): object {
    const absent = [...patch.children].filter(([key, child]) => !keys.includes(key) && !child.deleted);
    const inherited = absent.length > 0 && keys.includes('<<') ? this.valueOf(node) : undefined;
    const fresh = absent.filter(([key, child]) => creates(child) || valueAt(inherited, [key]) !== undefined);
    return Object.fromEntries(fresh.map(([key, child]) => [key, patched(valueAt(inherited, [key]), child)]));
  }

  private replaceValue(pair: Pair, value: unknown, inFlow: boolean, patch: ChangeTree): Splice[] {
    const { layout } = this;
    const start = layout.valueStart(pair);
    const end = layout.end(pair);
    const old = isWritten(pair.value) ? pair.value : undefined;
    const asBlock = !inFlow && hasEntries(value);
    const isOldBlock = isCollection(old) && !old.flow && !inFlow;
    const inLiteral = layout.inLiteral(value, old);
    if (inLiteral) return inLiteral;
    if (old && !isOldBlock && !asBlock) return [{ start: layout.start(old), end, text: layout.inline(value, old) }];
    if (!asBlock) {
      const colon = layout.text.slice(layout.start(pair), start).includes(':') ? '' : ':';
      const removal = isOldBlock ? this.cutFromBlock(old, patch) : [];
      return [insert(start, `${colon} ${layout.inline(value)}`), ...removal];
    }
    const column = layout.column(layout.start(pair)) + layout.indent;
    const block = layout.blockBelow(isOldBlock ? start : end, value, column, patch);
    if (isOldBlock) return [...this.cutFromBlock(old, patch), block];
    // An anchor on the value's own line moves up beside the key.
    const anchor = old?.anchor && layout.text.slice(start, layout.start(old)).includes('&') ? ` &${old.anchor}` : '';
    return [{ start, end, text: anchor }, block];
  }

  /** An entry that is deleted takes its comments with it. One that is written anew leaves them. */
  private cutFromBlock(node: Collection, patch: ChangeTree, gone = node.items as YamlEntry[]): Cut[] {
    const { layout } = this;
    let joinAt: number | undefined;
    return gone.map((entry) => {
      const key = isMap(node) ? keyOf(entry) : String(node.items.indexOf(entry));
      const takesComments = patch.children.get(key)?.deleted;
      const start = this.blockStart(node, entry);
      const next = layout.nextLineStart(layout.end(entry));
      if (layout.startsLine(start) && start !== joinAt)
        return {
          ...cut(takesComments ? layout.startOfOwnComment(start) : layout.lineStart(start), next),
          takesComments,
        };
      // The entry shares its line with a dash: what follows moves up beside that dash.
      joinAt = layout.after(SPACES, next) ?? next;
      return { ...cut(start, joinAt), takesComments };
    });
  }

  private cutFromFlow(entries: YamlEntry[], gone: YamlEntry[], lastKept: YamlEntry): Cut[] {
    const { layout } = this;
    const splices = gone.map((entry) => {
      const start = layout.start(entry);
      const comma = layout.comma(entry);
      const end = comma === undefined ? layout.end(entry) : comma + 1;
      const ownsLine = layout.startsLine(start) && layout.after(BLANK_OR_COMMENT, end) !== undefined;
      if (ownsLine) return { ...cut(layout.lineStart(start), layout.nextLineStart(end)), takesComments: true };
      return cut(start, comma === undefined ? end : (layout.after(SPACES, end) ?? end));
    });
    const final = entries.at(-1);
    const dangling = final && final !== lastKept && layout.comma(final) === undefined && layout.comma(lastKept);
    if (!dangling) return splices;
    const atLineEnd = layout.after(BLANK_OR_COMMENT, dangling + 1) !== undefined;
    return [cut(dangling, atLineEnd ? dangling + 1 : (layout.after(SPACES, dangling + 1) ?? dangling)), ...splices];
  }

  private addToBlock(node: Collection, kept: YamlEntry[], final: YamlEntry, added: object, patch: ChangeTree): Splice {
    const { layout } = this;
    const keys = isMap(node) ? Object.keys(added) : [];
    const isSibling = (entry: YamlEntry) =>
      keys.every((key) => patch.children.get(key)?.beside?.includes(keyOf(entry)));
    const last = kept.findLast(isSibling) ?? final;
    const start = this.blockStart(node, last);
    const column = layout.column(start);
    const [key, other] = keys;
    // A reader looks for a key where its example and its description are.
    const example = key && !other && layout.commentedOut(key, kept, column);
    if (example) return layout.blockBelow(example - 1, added, column, patch);
    if (isMap(node) && layout.endsInOpenText(last) && layout.startsLine(start))
      return layout.blockAbove(start, added, column, patch);
    const isCommented = [...patch.children.values()].some(({ comment }) => comment);
    const isSpaced = (isCommented || (isMap(node) && column === 0)) && layout.followsBlankLine(start);
    return layout.blockBelow(layout.endOfRemarks(last, column), added, column, patch, isSpaced);
  }

  private addToFlow(last: YamlEntry, added: object): Splice {
    const { layout } = this;
    const start = layout.start(last);
    const gap = layout.startsLine(start) ? layout.lineBreak + layout.text.slice(layout.lineStart(start), start) : ' ';
    const entries = layout.inlineEntries(added).map((entry) => `,${gap}${entry}`);
    return insert(layout.end(last), entries.join(''));
  }

  private blockStart(node: Collection, entry: YamlEntry): number {
    return isMap(node) ? this.layout.start(entry) : this.layout.dash(entry, this.layout.start(node));
  }

  private valueOf(node: unknown): unknown {
    return isNode(node) ? node.toJS(this.tree) : undefined;
  }
}
