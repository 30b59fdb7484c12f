import type { KeyPath } from '../../support/data.ts';

/** One `path=value` of a --set argument. */
export interface Assignment {
  /** As it was typed. */
  text: string;
  path: KeyPath;
  value: unknown;
}

export const SET_FLAGS = ['set', 'setString'] as const;

const ASSIGNMENT = /((?:\\.|[^\\=,])+)=(\{(?:\\.|[^\\}])*\}|(?:\\.|[^\\,])*)/gs;
const KEY = /\[(\d+)\]|(?:\\.|[^\\.[])+/gs;
const ITEM = /(?:\\.|[^\\,])+/gs;

function unescaped(text: string): string {
  return text.replace(/\\(.)/gs, '$1');
}

function typed(text: string): unknown {
  return /^(true|false|null|0|-?[1-9]\d*)$/i.test(text) ? JSON.parse(text.toLowerCase()) : text;
}

/** Reads an argument of --set or --set-string that Helm has accepted. */
export function parseAssignments(argument: string, flag: 'set' | 'setString'): Assignment[] {
  const scalar = (text: string) => (flag === 'set' ? typed(unescaped(text)) : unescaped(text));
  return [...argument.matchAll(ASSIGNMENT)].map(([text, keys = '', value = '']) => ({
    text,
    path: [...keys.matchAll(KEY)].map(([key, index]) => (index === undefined ? unescaped(key) : Number(index))),
    value: value.startsWith('{') ? (value.slice(1, -1).match(ITEM) ?? []).map(scalar) : scalar(value),
  }));
}
