// Where Kubernetes and Helm, through go-yaml, differ from YAML 1.2. Both of our parsers take these rules from here.
import { isMapping, type Mapping } from '../data.ts';

export const MERGE_KEY = Symbol('<<');

const spellings = (words: string[], value: unknown) =>
  words.flatMap((word) =>
    [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)].map((text) => [text, value] as const),
  );

const KEYWORDS = new Map([
  ...spellings(['y', 'yes', 'true', 'on'], true),
  ...spellings(['n', 'no', 'false', 'off'], false),
  ...spellings(['', '~', 'null'], null),
]);

/** Matches every unquoted scalar that may be something other than a string. */
export const MAYBE_TYPED = /^(?:[-+.\d][-+.\w]*|~|y|yes|true|on|n|no|false|off|null|)$/i;

function readNumber(text: string): number | undefined {
  if (!/^(?:[-+\d]|\.\d)/.test(text)) return undefined;
  const digits = text.replaceAll('_', '').replace(/^[-+]/, '');
  const sign = text.startsWith('-') ? -1 : 1;
  if (/^0[0-7]+$/.test(digits)) return sign * parseInt(digits, 8);
  const value = /^[.\d]/.test(digits) ? Number(digits) : NaN;
  // What overflows, such as the commit hash 12e4567, stays a string.
  return Number.isFinite(value) ? sign * value : undefined;
}

/** The value of an unquoted scalar. */
export function readPlainScalar(text: string): unknown {
  return KEYWORDS.has(text) ? KEYWORDS.get(text) : (readNumber(text) ?? text);
}

const withRepeats = new WeakSet<Mapping>();

/** Whether a parsed mapping got some key twice, be it by a merge. Only its syntax tree tells more. */
export const mayRepeatKey = (mapping: Mapping) => withRepeats.has(mapping);

/** Adds a pair. The last one wins, even where it is a merge over a key that was written out. */
export function addPair(mapping: Mapping, key: unknown, value: unknown): void {
  if (key === MERGE_KEY) {
    for (const merged of [value].flat().filter(isMapping).reverse()) {
      for (const [name, item] of Object.entries(merged)) addPair(mapping, name, item);
    }
    return;
  }
  const name = typeof key === 'string' ? key : JSON.stringify(key);
  if (Object.hasOwn(mapping, name)) withRepeats.add(mapping);
  if (name !== '__proto__') mapping[name] = value;
  else Object.defineProperty(mapping, name, { value, enumerable: true, writable: true, configurable: true });
}
