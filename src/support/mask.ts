// Finds a user's values in a text, in the spellings that templates and Go's error messages give them.
import { uniq } from 'es-toolkit';
import { isMapping } from './data.ts';

export const HIDDEN = '***';

export interface PrivateValue {
  text: string;
  /** A Secret's data, or named like a password. Not even a finding about it may quote it. */
  isSecret: boolean;
}

const SECRET_KEY = /pass(?:word|wd|phrase)?$|password|secret|token|credential|(?:api|access|private|licen[sc]e).?key/i;
const ENCRYPTED = /ENC\[\w+,[^\]\s]*\]?/g;
const ALPHANUMERIC = /[\p{L}\p{N}]/u;

/** Shorter values, such as a port, would turn up in almost any sentence. */
const SHORTEST = 6;
const SHORTEST_SECRET = 4;

export const isSecretKey = (key: string) => SECRET_KEY.test(key);

/** The texts and numbers in a value, but for those below a key that `skips`. */
export function valuesIn(value: unknown, isSecret = false, skips?: (key: string) => boolean): PrivateValue[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesIn(item, isSecret, skips));
  if (typeof value === 'string' || typeof value === 'number') return [{ text: String(value), isSecret }];
  return Object.entries(isMapping(value) ? value : {}).flatMap(([key, item]) => {
    const name = key === 'value' && isMapping(value) && typeof value.name === 'string' ? value.name : key;
    return skips?.(key) ? [] : valuesIn(item, isSecret || (!isMapping(item) && isSecretKey(name)), skips);
  });
}

/** What follows the key in each of these entries, for text that is no YAML, or does not parse. */
export function valuesInEntries(entries: string[], isSecret = false): PrivateValue[] {
  return entries.map((entry) => {
    const [, key = '', text = ''] = /^(?:([^=:]*)(?:=|:(?=\s|$)))?(.*)/s.exec(entry) ?? [];
    return { text: text.trim(), isSecret: isSecret || isSecretKey(key) };
  });
}

function spellingsOf({ text, isSecret }: PrivateValue): string[] {
  // A parser quotes only the piece that it stumbled on. The plain words of a sentence or a file are left alone.
  const isOneSecret = isSecret && !/\s/.test(text.trim());
  const words = (text.match(/[\p{L}\p{N}]{6,}/gu) ?? []).filter(
    (word) => isOneSecret || /\d|^\p{Lu}+$|^\p{Ll}{12,}$/u.test(word),
  );
  const whole = text.trim();
  if (whole.length < (isSecret ? SHORTEST_SECRET : SHORTEST) || /^(?:true|false|null)$/.test(whole)) return [];
  // Each line, too, unless it is a key of YAML.
  const lines = whole
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length >= 2 * SHORTEST && !/:(?: |$)/.test(line));
  return uniq([whole, JSON.stringify(whole).slice(1, -1), Buffer.from(text).toString('base64'), ...lines, ...words]);
}

/** Where `word` stands in `text`, other than as a part of a longer word. */
function offsetsOf(word: string, text: string): number[] {
  const isJoined = (at: number) => ALPHANUMERIC.test(text.charAt(at - 1)) && ALPHANUMERIC.test(text.charAt(at));
  // No ordinary word holds such a one by chance.
  const isRare = word.length >= SHORTEST && !/^\p{L}\p{Ll}{0,10}$/u.test(word);
  const offsets: number[] = [];
  for (let at = text.indexOf(word); word && at !== -1; at = text.indexOf(word, at + word.length)) {
    if (isRare || !(isJoined(at) || isJoined(at + word.length))) offsets.push(at);
  }
  return offsets;
}

export const holdsWord = (text: string, word: string) => offsetsOf(word, text).length > 0;

/** Hides the values in a text, but for the spellings that `spares`. What SOPS encrypted is always hidden. */
export function maskOf(values: PrivateValue[]): (text: string, spares: (spelling: PrivateValue) => boolean) => string {
  const known = new Map<string, boolean>();
  for (const value of values) {
    for (const text of spellingsOf(value)) known.set(text, value.isSecret || known.get(text) === true);
  }
  const longestFirst = [...known].sort(([a], [b]) => b.length - a.length);
  return (whole, spares) => {
    let masked = whole.replace(ENCRYPTED, HIDDEN);
    for (const [text, isSecret] of longestFirst) {
      const offsets = masked.includes(text) ? offsetsOf(text, masked) : [];
      if (offsets.length === 0 || spares({ text, isSecret })) continue;
      for (const at of offsets.reverse()) masked = masked.slice(0, at) + HIDDEN + masked.slice(at + text.length);
    }
    return masked;
  };
}
