// Comparing text only narrows the search: a candidate counts once a render has shown its token in the field.
import { MASK, maskActions } from '../../render/helm/outline/actions.ts';
import type { KeyPath } from '../../support/data.ts';
import { endsWithKeys, type Leaf, startsWithKeys } from '../../support/keys.ts';

/** A place in the values that may have written a rendered scalar. */
export interface CandidateValue extends Leaf {
  /** In a string: where the shared text ends. Absent where the value has to be replaced whole. */
  offset?: number;
}

const WORD = /[\w./-]/;

function isNumeric(text: string): boolean {
  return /^\d+(\.\d+)?$/.test(text);
}

/** The ends of the places where `piece` stands in `text` with no `joins` character next to it. */
function endsOf(piece: string, text: string, joins: RegExp): number[] {
  const ends: number[] = [];
  for (let start = text.indexOf(piece); start >= 0; start = text.indexOf(piece, start + piece.length)) {
    const end = start + piece.length;
    if (!joins.test(text.charAt(start - 1)) && !joins.test(text.charAt(end))) ends.push(end);
  }
  return ends;
}

function isPieceOf(piece: string, text: string): boolean {
  const joins = isNumeric(piece) ? /[\d.]/ : /^\d/.test(piece) ? /\d/ : /^\W|\W$/.test(piece) ? /$./ : /[a-z]/;
  return /\w/.test(piece) && endsOf(piece.toLowerCase(), text.toLowerCase(), joins).length > 0;
}

/** A value that goes through `tpl` shares only its literal stretches with the field. */
function endOfSharedLiteral(masked: string, text: string): number[] {
  const literal = masked.split(MASK).find((piece) => piece.length > 2 && text.includes(piece));
  return literal === undefined ? [] : [masked.indexOf(literal) + literal.length];
}

/** The field's text inside a longer value: a line of YAML kept as a string, or an item of a list split at commas. */
function endsInLongerText(masked: string, field: Leaf): number[] {
  const text = String(field.value);
  const isDistinctive = typeof field.value === 'string' && !isNumeric(text);
  const before = (end: number) => masked.slice(0, end - text.length).replace(/ +["']?$/, '');
  const followsKey = (end: number) => before(end).endsWith(`${field.path.at(-1)}:`);
  return endsOf(text, masked, WORD).filter((end) => masked[end] !== ':' && (isDistinctive || followsKey(end)));
}

function offsetsInString(value: string, field: Leaf): number[] {
  const text = String(field.value);
  if (value === text || (typeof field.value === 'string' && isPieceOf(value, text))) return [value.length];
  if (!value.includes('{{')) return value.includes(text) ? endsInLongerText(value, field) : [];
  const masked = maskActions(value);
  const whole = endsInLongerText(masked, field);
  return whole.length > 0 ? whole : endOfSharedLiteral(masked, text);
}

/** A subchart sees its own values and the globals. */
export function isVisible(valuePath: KeyPath, scope: string[]): boolean {
  return startsWithKeys(valuePath, scope) || valuePath.includes('global');
}

/** Whether the last keys of a value's path recall a field's name, as replicaCount recalls replicas. */
export function recalls(valuePath: KeyPath, name: string | number | undefined): boolean {
  const stem = String(name).toLowerCase().replace(/s$/, '');
  return valuePath.slice(-2).some((key) => String(key).toLowerCase().includes(stem));
}

/** The places in one value that could have written a rendered scalar. */
export function candidatesIn(leaf: Leaf, field: Leaf): CandidateValue[] {
  const { path, value } = leaf;
  // Any number of values are empty or true, so these have to share the field's name.
  if (field.value === null || field.value === '') {
    return value === field.value && endsWithKeys(path, field.path.slice(-2)) ? [leaf] : [];
  }
  if (value === null || value === '') return [];
  if (typeof value === 'boolean') {
    return String(value) === String(field.value) && recalls(path, field.path.at(-1)) ? [leaf] : [];
  }
  if (typeof value === 'number' || /^\d+$/.test(value)) {
    return isPieceOf(String(value), String(field.value)) ? [leaf] : [];
  }
  return offsetsInString(value, field).map((offset) => ({ path, value, offset }));
}
