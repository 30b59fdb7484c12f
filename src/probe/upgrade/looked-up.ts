// Offline, `lookup` finds nothing, so a render shows what an install would get and not what an upgrade keeps.
// This reads off the templates which keys may hold its result.
import { memoize } from 'es-toolkit';
import { type ChartTree, findTemplate } from '../../model/chart.ts';
import { type Action, actionsIn, maskActions, templatesOf } from '../../render/helm/outline/actions.ts';
import { memoizeWeakly } from '../../support/data.ts';

/** Stands for a template's whole output, where no key encloses what `lookup` decides. */
export const EVERYTHING = '';

const LOOKUP = /(?<![\w.$"-])lookup\s/;
const INCLUDED = /\b(?:include|template)\s+"([^"]+)"/g;
const ASSIGNED = /^(?:(?:else )?(?:if|with|range)\s+)?(\$\w+(?:\s*,\s*\$\w+)?)\s*:?=\s*(?:(?:set|merge\w*)\s+(\$\w+))?/;
const KEY = /^([ -]*)["']?([\w./-]+)["']?:(?=\s|$)/;

/** A template file, or the body of a helper. */
interface Body {
  masked: string;
  actions: Action[];
  start: number;
  end: number;
}

function bodiesIn(text: string): { own: Body; helpers: [string, Body][] } {
  const [masked, actions] = [maskActions(text), actionsIn(text)];
  const isInHelper = ({ blocks }: Action) => blocks[0]?.[0]?.keyword === 'define';
  const helpers = actions.flatMap((opening): [string, Body][] => {
    const name = opening.keyword === 'define' && /"([^"]+)"/.exec(opening.code)?.[1];
    const end = actions.find(({ start, blocks }) => start > opening.start && blocks.length === 0)?.start ?? text.length;
    const inside = () => actions.filter(({ start }) => start > opening.start && start < end);
    return name ? [[name, { masked, actions: inside(), start: opening.end, end }]] : [];
  });
  return { own: { masked, actions: actions.filter((one) => !isInHelper(one)), start: 0, end: text.length }, helpers };
}

/** The key whose value is printed at an offset: that of its line, or else the nearest that is indented less. */
function keyAbove({ masked, start }: Body, offset: number, indent?: number): string {
  const [line = '', ...above] = masked.slice(start, offset).split('\n').reverse();
  const depth = indent ?? /^[ -]*/.exec(line)?.[0].length ?? 0;
  const keys = above.map((text) => KEY.exec(text));
  return KEY.exec(line)?.[2] ?? keys.find((match) => match && (match[1] ?? '').length < depth)?.[2] ?? EVERYTHING;
}

/** Whether what is printed at an offset may be part of the object in question. */
type Counts = (offset: number) => boolean;

/** A file may hold several documents. Those that are plainly of another kind have no say. */
function documentsOfKind({ masked }: Body, kind: string): Counts {
  const kindsIn = (text: string) => [...text.matchAll(/^kind: *["']?(\w*)/gm)].map(([, name]) => name);
  const isKnown = kindsIn(masked).includes(kind) && !kindsIn(masked).includes('');
  return (offset) => {
    const end = masked.indexOf('\n---', offset);
    const kinds = kindsIn(masked.slice(masked.lastIndexOf('\n---', offset - 1) + 1, end === -1 ? undefined : end));
    return !isKnown || kinds.length === 0 || kinds.includes(kind);
  };
}

/** The keys of a piece of literal text. */
function keysIn(body: Body, from: number, to: number, counts: Counts): string[] {
  return [...body.masked.slice(from, to).matchAll(/[^\n]*[^\s\0#][^\n]*/g)].flatMap(({ 0: line, index }) => {
    if (line.startsWith('---') || !counts(from + index)) return [];
    const key = KEY.exec(line)?.[2];
    return key === 'kind' && !line.startsWith(' ')
      ? EVERYTHING
      : (key ?? keyAbove(body, from + index + line.search(/[^\s\0]/)));
  });
}

function keysOf(body: Body, keysOfHelper: (name: string) => string[], counts: Counts = () => true): string[] {
  const keys = new Set<string>();
  const variables = new Set<string>();
  const deciding = new Set<Action>();
  for (const [index, action] of body.actions.entries()) {
    const { code, keyword, blocks } = action;
    const included = [...code.matchAll(INCLUDED)].flatMap(([, name = '']) => keysOfHelper(name));
    const assigned = ASSIGNED.exec(code);
    const read = code.slice(assigned?.[0].length ?? 0).match(/\$\w+/g) ?? [];
    const isDirect = LOOKUP.test(code) || read.some((name) => variables.has(name));
    const isFed = isDirect || included.includes(EVERYTHING) || (included.length > 0 && !!(assigned ?? keyword));
    if (isFed && keyword) deciding.add(action);
    const isDecided = blocks.flat().some((opening) => deciding.has(opening));

    for (const key of included) if (key !== EVERYTHING && counts(action.start)) keys.add(key);
    if (assigned && (isFed || isDecided)) {
      for (const name of assigned[0].match(/\$\w+/g) ?? []) if (name !== '$_') variables.add(name);
    } else if ((isFed || isDecided) && code && !keyword && !/^fail\b/.test(code) && counts(action.start)) {
      const indent = /\bn?indent (\d+)/.exec(code)?.[1];
      keys.add(keyAbove(body, action.start, indent === undefined ? undefined : Number(indent)));
    }
    if (isDecided)
      for (const key of keysIn(body, action.end, body.actions[index + 1]?.start ?? body.end, counts)) keys.add(key);
  }
  return [...keys];
}

type KeysOfKind = (template: string | undefined, kind: string) => string[];

/** For the objects of a kind from a template as Helm names it, the keys below which `lookup` has a say. */
export const lookedUpKeys = memoizeWeakly((tree: ChartTree): KeysOfKind => {
  const texts = tree.charts.flatMap(templatesOf).map(([, { text }]) => text());
  if (!texts.some((text) => LOOKUP.test(text))) return () => [];
  const helpers = new Map(texts.filter((text) => text.includes('define')).flatMap((text) => bodiesIn(text).helpers));
  const known = new Map<string, string[]>();
  const keysOfHelper = (name: string): string[] => {
    const body = helpers.get(name);
    // A helper may include itself.
    if (body && !known.has(name)) known.set(name, []).set(name, keysOf(body, keysOfHelper));
    return known.get(name) ?? [];
  };
  const ofTemplate = memoize((template: string | undefined) => {
    const { own } = bodiesIn(findTemplate(tree, template).file?.text() ?? '');
    return memoize((kind: string) => keysOf(own, keysOfHelper, documentsOfKind(own, kind)));
  });
  return (template, kind) => ofTemplate(template)(kind);
});
