import { minBy } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';

/** "1 chart", "2 charts". */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const completed = candidates.filter((candidate) => typed.length >= 3 && candidate.toLowerCase().startsWith(typed));
  if (completed.length === 1) return completed[0];
  const editsTo = (candidate: string) => distance(typed, candidate.toLowerCase());
  const best = minBy(candidates, editsTo);
  return best !== undefined && editsTo(best) <= Math.max(2, word.length / 2) ? best : undefined;
}

/** The remedy for a word that is none of `candidates`. */
export function suggest(word: string, candidates: readonly string[]): string {
  const guess = nearest(word, candidates);
  return guess === undefined ? `Use one of: ${candidates.join(', ')}.` : `Did you mean "${guess}"?`;
}

/** Whether `text` is `pattern`, in which `*` stands for anything. Linear, since patterns come from pull requests. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}

/** "a, b, c and 4 more" */
export function listSome(items: string[], most = 8): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** One argument of a command that we print for the user to run in a shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

export const firstLine = (text: string) => text.split('\n', 1).join('');

/** A name without its case and punctuation, by which spellings of it differ. */
export const squeezed = (name: unknown) =>
  String(name)
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
