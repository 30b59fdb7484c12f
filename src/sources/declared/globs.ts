// The patterns of Argo CD and helmfile. They come from a pull request, so none becomes a regular expression.
import path from 'node:path';
import { compareText } from '../../support/data.ts';
import { statOf } from '../../support/disk.ts';
import type { Files } from '../../support/files.ts';

const MOST_CHOICES = 64;

/** The patterns that `{a,b}` stands for. */
function choicesOf(pattern: string): string[] {
  let choices = [''];
  for (const part of pattern.split(/(\{[^{}]*\})/)) {
    const options = part.startsWith('{') ? part.slice(1, -1).split(',') : [part];
    choices = choices.flatMap((start) => options.map((option) => start + option)).slice(0, MOST_CHOICES);
  }
  return choices;
}

/** Whether `items` are the `parts` in turn. A part that is `star` stands for any number of them. */
function fitsInTurn(parts: string[], star: string, items: string[], fits: (part: string, item: string) => boolean) {
  let reached = [true, ...items.map(() => false)];
  for (const part of parts) {
    const [before, first] = [reached, reached.indexOf(true)];
    if (first < 0) return false;
    reached = before.map((_, end) =>
      part === star ? end >= first : !!before[end - 1] && fits(part, items[end - 1] ?? ''),
    );
  }
  return reached.at(-1) === true;
}

function fitsCharacter(part: string, character: string): boolean {
  if (part.length < 3 || !part.startsWith('[')) return part === '?' || part.replace(/^\\(?=.)/su, '') === character;
  const isNegated = /^\[[!^]/.test(part);
  const ranges = [...part.slice(isNegated ? 2 : 1, -1).matchAll(/\\?(.)(?:-\\?(.))?/gsu)];
  return ranges.some(([, low = '', high = low]) => low <= character && character <= high) !== isNegated;
}

/** As git matches a path: `*` crosses slashes, and `?` and `[a-z]` are one character. */
export function matchesText(pattern: string, text: string): boolean {
  return fitsInTurn(pattern.match(/\[[^\][]+\]|\\?./gsu) ?? [], '*', [...text], fitsCharacter);
}

/** The same, with `{a,b}`. */
export function matchesLoosely(pattern: string, name: string): boolean {
  return choicesOf(pattern).some((choice) => matchesText(choice, name));
}

/** As Go's path.Match: no wildcard crosses a slash, so `**` is `*`. */
export function matchesPath(pattern: string, name: string): boolean {
  return fitsInTurn(pattern.split('/'), '/', name.split('/'), matchesText);
}

/** The same, with `{a,b}`, and `**` for any number of folders. */
export function matchesDeeply(pattern: string, name: string): boolean {
  return choicesOf(pattern).some((choice) => fitsInTurn(choice.split('/'), '**', name.split('/'), matchesText));
}

export const hasWildcard = (pattern: string) => /[*?[]/.test(pattern);

/** A folder's own files come before those of its subfolders. */
export function inGlobOrder(names: string[]): string[] {
  const key = (name: string) => [...name.split('/').slice(0, -1), '', path.posix.basename(name)].join('\0');
  return names.toSorted((a, b) => compareText(key(a), key(b)));
}

/** What lies below a folder, in order and relative to it. Links to folders are not followed. */
export function entriesBelow(
  top: string,
  files: Files,
  { recurse = true } = {},
): { name: string; isFolder: boolean }[] {
  const visit = (prefix: string): ReturnType<typeof entriesBelow> =>
    files.list(path.join(top, prefix)).flatMap((entry) => {
      const own = { name: prefix + entry.name, isFolder: entry.isDirectory() };
      if (entry.name === '.git') return [];
      return own.isFolder && recurse ? [own, ...visit(`${own.name}/`)] : own;
    });
  return visit('');
}

/** The files that a path with wildcards names. `resolve` gives the place of its part before the first of them. */
export function filesMatching(
  pattern: string,
  resolve: (fixed: string) => string,
  files: Files,
  matches = matchesPath,
): string[] {
  const fixed = hasWildcard(pattern)
    ? pattern.slice(0, pattern.lastIndexOf('/', pattern.search(/[*?[{]/)) + 1)
    : pattern;
  const start = resolve(fixed);
  if (fixed === pattern) return files.isFile(start) ? [start] : [];
  const names = (statOf(start) ? entriesBelow(start, files) : []).map(({ name }) => name);
  return inGlobOrder(names.filter((name) => matches(pattern.slice(fixed.length), name)))
    .map((name) => path.join(start, name))
    .filter((file) => files.isFile(file));
}
