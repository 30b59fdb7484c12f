// The template functions that conditions are made of. The result of any other is unknown.
import { isEqual } from 'es-toolkit';
import { isDependencyOn } from '../../../model/chart.ts';
import { asList, asMapping, isEmpty, isMapping, valueAt } from '../../../support/data.ts';

/** What only a render can tell, such as the cluster's version or a lookup. */
export const UNKNOWN = Symbol('unknown');

/** Unknown, but not empty. */
export const SOME_TEXT = Symbol('some text');

export const isUnknown = (value: unknown) => value === UNKNOWN || value === SOME_TEXT;

/** Whether an `if` takes it. Undefined if that is unknown. */
export function truthOf(value: unknown): boolean | undefined {
  return value === UNKNOWN ? undefined : !isEmpty(value);
}

export function textOf(value: unknown): string {
  if (value == null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function kindOf(value: unknown): string {
  if (value == null) return 'invalid';
  if (typeof value === 'object') return Array.isArray(value) ? 'slice' : 'map';
  return { boolean: 'bool', number: 'float64' }[typeof value as string] ?? 'string';
}

function typeOf(value: unknown): string {
  const kind = kindOf(value);
  return { invalid: '<nil>', map: 'map[string]interface {}', slice: '[]interface {}' }[kind] ?? kind;
}

/** What is set in the earlier one stays. */
function merged(earlier: unknown, later: unknown): unknown {
  if (!isMapping(earlier) || !isMapping(later)) return isEmpty(earlier) ? (later ?? earlier) : earlier;
  return Object.fromEntries(
    Object.keys({ ...earlier, ...later }).map((key) => [key, merged(earlier[key], later[key])]),
  );
}

const numberOf = (value: unknown) => Math.trunc(Number(value)) || 0;
const lengthOf = (value: unknown) => (typeof value === 'string' ? value.length : Object.keys(value ?? {}).length);
const unchanged = (...args: unknown[]) => args.at(-1);

type TemplateFunction = (...args: unknown[]) => unknown;

const FUNCTIONS: Record<string, TemplateFunction> = {
  eq: (first, ...others) => others.some((other) => isEqual(first, other)),
  ne: (a, b) => !isEqual(a, b),
  lt: (a, b) => Number(a) < Number(b),
  le: (a, b) => Number(a) <= Number(b),
  gt: (a, b) => Number(a) > Number(b),
  ge: (a, b) => Number(a) >= Number(b),
  int: numberOf,
  int64: numberOf,
  atoi: numberOf,
  float64: (value) => Number(value) || 0,
  add: (...terms) => terms.map(numberOf).reduce((sum, term) => sum + term, 0),
  add1: (value) => numberOf(value) + 1,
  sub: (a, b) => numberOf(a) - numberOf(b),
  len: lengthOf,
  until: (count) => Array.from({ length: Math.min(numberOf(count), 100) }, (_, index) => index),
  kindIs: (kind, value) => kindOf(value) === kind,
  kindOf,
  typeIs: (type, value) => typeOf(value) === type,
  typeOf,

  toString: (value: unknown) => (value == null ? '<nil>' : textOf(value)),
  print: (...parts) => parts.map(textOf).join(''),
  printf: (format, ...parts) => textOf(format).replace(/%[a-z]/g, () => textOf(parts.shift())),
  quote: (value) => (value == null ? '' : `"${textOf(value)}"`),
  lower: (text) => textOf(text).toLowerCase(),
  upper: (text) => textOf(text).toUpperCase(),
  trim: (text) => textOf(text).trim(),
  contains: (part, text) => textOf(text).includes(textOf(part)),
  hasPrefix: (part, text) => textOf(text).startsWith(textOf(part)),
  hasSuffix: (part, text) => textOf(text).endsWith(textOf(part)),
  join: (separator, items) => asList(items).map(textOf).join(textOf(separator)),
  tpl: (text) => (textOf(text).includes('{{') ? UNKNOWN : text),
  toYaml: (value) => textOf(value) || 'null',
  toJson: (value) => JSON.stringify(value ?? null),
  required: unchanged,

  list: (...items) => items,
  append: (items, item) => [...asList(items), item],
  concat: (...lists) => lists.flatMap(asList),
  compact: (items) => asList(items).filter((item) => !isEmpty(item)),
  without: (items, ...unwanted) => asList(items).filter((item) => !unwanted.includes(item)),
  has: (item, items) => asList(items).includes(item),
  first: (items) => asList(items)[0],
  keys: (mapping) => Object.keys(asMapping(mapping)),
  hasKey: (mapping, key) => Object.hasOwn(asMapping(mapping), textOf(key)),
  index: (collection, ...keys) => valueAt(collection, keys.map(textOf)),
  merge: (...mappings) => mappings.reduce(merged, undefined),
  isDependencyOn: (conditions, tags) => isDependencyOn(asList(conditions), asList(tags)),
};

/** These give some text for some text. */
const KEEP_TEXT = new Set(['toString', 'lower', 'upper', 'trim', 'quote', 'required']);

export function applyFunction(name: string, args: unknown[]): unknown {
  if (KEEP_TEXT.has(name) && args.at(-1) === SOME_TEXT) return SOME_TEXT;
  return Object.hasOwn(FUNCTIONS, name) && !args.some(isUnknown) ? FUNCTIONS[name]?.(...args) : UNKNOWN;
}
