// Text that is pasted from a web page or a chat brings characters that look like a space, or like nothing.
import { entriesOf, type KeyPath } from '../data.ts';

const SPACES = String.raw`\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000`;
const ZERO_WIDTH = String.raw`\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff`;

/** One such character, for use in a pattern. */
export const INVISIBLE = `[${SPACES}${ZERO_WIDTH}]`;

const ONE = new RegExp(INVISIBLE);
const RUNS = new RegExp(`(${INVISIBLE})\\1*`, 'g');

/** Between two words, an odd space is only typography. */
const OUT_OF_PLACE = new RegExp(`^[-#]?${INVISIBLE}|${INVISIBLE}$|[:,]${INVISIBLE}|[ -~][${ZERO_WIDTH}]`);

/** Where YAML takes only a plain space: in the indentation, and after a dash or a colon. */
const IN_SYNTAX = new RegExp(`^[- \\t]*${INVISIBLE}|:${INVISIBLE}`);

const NAMES: Record<string, string> = {
  '00A0': 'no-break space',
  '00AD': 'soft hyphen',
  '200B': 'zero-width space',
  '202F': 'narrow no-break space',
  '3000': 'ideographic space',
  FEFF: 'byte order mark',
};

/** "no-break space (U+00A0)" */
function nameOf(character: string): string {
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return `${NAMES[code] ?? (/\s/.test(character) ? 'typographic space' : 'invisible character')} (U+${code})`;
}

export const hasInvisible = (text: string) => ONE.test(text);

/** The name of the first such character in a text. */
export function invisibleIn(text: string): string | undefined {
  const [character] = ONE.exec(text) ?? [];
  return character && nameOf(character);
}

/** The text with each such character replaced by its name. */
export function spellInvisible(text: string): string {
  return text.replace(RUNS, (run) => `<${nameOf(run)}>`);
}

/** A key as it looks on the screen. */
export function asSeen(key: string): string {
  return hasInvisible(key) ? key.replace(RUNS, ' ').replace(/^\s*-\s|[\s"]/g, '') : key;
}

/** What to say of a line whose syntax such a character breaks; nothing for any other line. */
export function invisibleInSyntax(line: string): string | undefined {
  const name = invisibleIn(IN_SYNTAX.exec(line)?.[0] ?? '');
  return name && `This line holds an unseen character: ${name}. Replace it with a plain space, or remove it.`;
}

/** The keys into a value that lead to each text for which `test` holds, be it a key or a string. */
function textsIn(value: unknown, test: (text: string, isKey: boolean) => boolean): KeyPath[] {
  if (typeof value === 'string') return test(value, false) ? [[]] : [];
  return entriesOf(value).flatMap(([key, item]) =>
    typeof key === 'string' && test(key, true) ? [[key]] : textsIn(item, test).map((path) => [key, ...path]),
  );
}

/** A key that looks like `meant`, and is another. */
export interface HiddenKey {
  path: KeyPath;
  meant: string;
  /** The name of the character that makes the difference. */
  character: string;
}

export function hiddenKeysIn(value: unknown): HiddenKey[] {
  const isHidden = (text: string, isKey: boolean) =>
    isKey && OUT_OF_PLACE.test(text) && /^[\w./-]+$/.test(asSeen(text));
  return textsIn(value, isHidden).map((path) => {
    const key = String(path.at(-1));
    return { path, meant: asSeen(key), character: invisibleIn(key) ?? '' };
  });
}

/** The keys and strings that such a character spoils. */
export function spoiltTextsIn(value: unknown): KeyPath[] {
  return textsIn(value, (text) => OUT_OF_PLACE.test(text));
}
