// The patterns of Argo CD and helmfile. They come from a pull request, so none becomes a regular expression.
import path from 'node:path';
import { statOf } from '../../support/disk.ts';
import type { Files } from '../../support/files.ts';
import { matchesPattern } from '../../support/words.ts';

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

/** Here `*` crosses slashes. */
export function matchesLoosely(pattern: string, name: string): boolean {
  return choicesOf(pattern).some((choice) =>
    [choice, choice.replaceAll('**/', '')].some((own) => matchesPattern(own, name)),
  );
}

/** Here `*` stays within one folder's name, and `**` does not. */
export function matchesPath(pattern: string, name: string): boolean {
  if (pattern.includes('**')) return matchesLoosely(pattern, name);
  const [wanted, parts] = [pattern.split('/'), name.split('/')];
  return wanted.length === parts.length && wanted.every((own, index) => matchesPattern(own, parts[index] ?? ''));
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
export function filesMatching(pattern: string, resolve: (fixed: string) => string, files: Files): string[] {
  const fixed = pattern.includes('*') ? pattern.slice(0, pattern.lastIndexOf('/', pattern.indexOf('*')) + 1) : pattern;
  const start = resolve(fixed);
  if (fixed === pattern) return files.isFile(start) ? [start] : [];
  return (statOf(start) ? entriesBelow(start, files) : [])
    .filter(({ name }) => matchesPath(pattern.slice(fixed.length), name))
    .map(({ name }) => path.join(start, name))
    .filter((file) => files.isFile(file));
}
