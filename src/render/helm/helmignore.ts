/** Whether Helm passes over a path, relative to the chart and with forward slashes. */
export type HelmIgnore = (name: string, isFolder: boolean) => boolean;

/** Matching slows down steeply with each wildcard. */
const MOST_WILDCARDS = 2;

function isPlainPattern(line: string): boolean {
  return /^[^#!]/.test(line) && !/[[\\]|\*\*|^\s|\s$/.test(line) && line.split('*').length <= MOST_WILDCARDS + 1;
}

function compile(line: string): HelmIgnore {
  const foldersOnly = line.endsWith('/');
  const glob = foldersOnly ? line.slice(0, -1) : line;
  const source = glob
    .replace(/^\//, '')
    .replace(/[.+^${}()|\]]/g, '\\$&')
    .replaceAll('?', '[^/]')
    .replaceAll('*', '[^/]*');
  const pattern = new RegExp(`${glob.includes('/') ? '^' : '(?:^|/)'}${source}$`, 'u');
  return (name, isFolder) => (isFolder || !foldersOnly) && pattern.test(name);
}

const linesOf = (text: string) => text.split('\n').map((line) => line.replace(/^[ \t]+|[ \t\r]$/g, ''));

/**
 * Reads a .helmignore. What it ignores goes unguarded, so it must never ignore more than Helm does. Leaving out the
 * rarer patterns is safe, since in Helm no pattern, not even a negated one, takes another back.
 */
export function parseHelmignore(text: string): HelmIgnore {
  const rules = linesOf(text).filter(isPlainPattern).map(compile);
  return (name, isFolder) => rules.some((rule) => rule(name, isFolder));
}

/** What is left for Helm to apply, once the files that `parseHelmignore` matches are gone. */
export function unreadPatterns(text: string): string {
  return linesOf(text)
    .filter((line) => !isPlainPattern(line))
    .join('\n');
}
