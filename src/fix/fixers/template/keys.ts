// The keys and list items that a template spells out, found by their indentation, since a template is no YAML.
import type { ChartFile } from '../../../model/chart.ts';
import { maskActions } from '../../../render/helm/outline/actions.ts';
import { type KeyPath, memoizeWeakly } from '../../../support/data.ts';
import { lineIndexAt } from '../../../support/yaml/documents.ts';

export interface Written {
  /** Nothing for a list item, and for the top of a document. */
  key?: string;
  isItem: boolean;
  /** From 1. */
  line: number;
  column: number;
  /** Offsets: the start of its first line, the end of that line, and the end of its last. */
  start: number;
  lineEnd: number;
  end: number;
  /** Something follows its colon or dash on that line. */
  hasInlineValue: boolean;
  parent?: Written;
  children: Written[];
}

const MOST_LINES = 20_000;
const DASH = /^( *)-(?= |$)/;
const KEY = /^( *)(?:"([^"]*)"|'([^']*)'|([^\s#{["'][^#]*?)) *:(?: +(?!#)(\S)| |$)/;

/** Every key and item, in order. A line that holds only actions is passed over. */
export const writtenIn = memoizeWeakly((file: ChartFile): Written[] => {
  const text = file.text();
  const all: Written[] = [];
  const top = (start: number): Written => {
    const place = { line: 0, column: -1, start, lineEnd: start, end: start };
    return { ...place, isItem: false, hasInlineValue: false, children: [] };
  };
  let innermost = top(0);
  let [start, line] = [0, 1];
  for (const masked of maskActions(text).split('\n', MOST_LINES)) {
    const place = { line, start, lineEnd: Math.min(start + masked.length + 1, text.length) };
    const original = text.slice(start, place.lineEnd);
    start += masked.length + 1;
    // A mask hides the line breaks of an action too.
    line += lineIndexAt(original, original.length);
    let rest = masked.replace(/\r$/, '');
    if (rest.startsWith('---') || /^\{\{-?\s*define\b/.test(original)) innermost = top(start);
    if (/^[\s\0]*(?:#|$)|^---/.test(rest)) continue;
    const add = (own: Pick<Written, 'key' | 'isItem' | 'column' | 'hasInlineValue'>) => {
      const holds = (outer: Written) =>
        outer.column < own.column || (outer.column === own.column && own.isItem && !outer.isItem);
      while (innermost.parent && !holds(innermost)) innermost = innermost.parent;
      const written: Written = { ...own, ...place, end: place.lineEnd, parent: innermost, children: [] };
      innermost.children.push(written);
      all.push((innermost = written));
    };
    for (let dash = DASH.exec(rest); dash; dash = DASH.exec(rest)) {
      rest = ' '.repeat(dash[0].length) + rest.slice(dash[0].length);
      add({ isItem: true, column: dash[0].length - 1, hasInlineValue: rest.trim() !== '' && !KEY.test(rest) });
    }
    const [isKey, indent = '', double, single, plain, value] = KEY.exec(rest) ?? [];
    if (isKey) add({ key: double ?? single ?? plain, isItem: false, column: indent.length, hasInlineValue: !!value });
    for (let outer: Written | undefined = innermost; outer; outer = outer.parent) outer.end = place.lineEnd;
  }
  return all;
});

const standsFor = ({ key, isItem }: Written, step: KeyPath[number] | undefined) =>
  typeof step === 'number' ? isItem : key === step && !isItem;

/** It and its parents, the outermost first. */
function ancestry(written: Written): Written[] {
  return written.parent ? [...ancestry(written.parent), written] : [];
}

/**
 * The deepest key or item along `wanted`, and the number of steps that lead to it. The search starts from a line that is
 * known to write a part of `known`, so that it works in a helper too.
 */
export function findWritten(all: Written[], line: number, known: KeyPath, wanted: KeyPath) {
  for (const anchor of all.filter((own) => own.line === line).reverse()) {
    const chain = ancestry(anchor);
    const fitsAt = (start: number) => chain.every((own, index) => standsFor(own, known[start + index]));
    // A path may hold `spec` twice. The one beside `apiVersion` is the object's own.
    const isAtTop = chain[0]?.parent?.children.some(({ key }) => key === 'apiVersion') && fitsAt(0);
    const above = isAtTop ? 0 : known.findLastIndex((_, start) => fitsAt(start));
    if (above < 0) continue;
    const shared = wanted.findIndex((step, index) => step !== known[index]);
    let depth = Math.min(shared < 0 ? wanted.length : shared, above + chain.length);
    let written = depth === above ? chain[0]?.parent : chain[depth - above - 1];
    for (; written && depth < wanted.length; depth++) {
      const step = wanted[depth];
      const matches: Written[] = written.children.filter((child) => standsFor(child, step));
      const next: Written | undefined =
        typeof step === 'number' ? matches[step] : matches.length === 1 ? matches[0] : undefined;
      if (!next) break;
      written = next;
    }
    return written && { written, depth };
  }
  return undefined;
}
