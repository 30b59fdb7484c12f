import { plainLine } from './escape.ts';

/** No line of a text or Markdown report is wider. */
export const WIDEST = 240;

/** Kept free for the spaces that `plainLine` may add to a piece. */
const SLACK = 2;

/** Text in pieces of at most `width`, broken at spaces where it has any. Each is safe at the start of a line. */
export function wrap(text: string, width: number): string[] {
  const most = width - SLACK;
  const piece = new RegExp(String.raw`.{1,${most}}(?= |$)|.{1,${most}}`, 'gu');
  const pieces = plainLine(text).match(piece) ?? [''];
  return pieces.map((one, index) => plainLine(index > 0 ? one.trimStart() : one)).filter((one, index) => one || !index);
}

/** Breaks a line of Markdown only before a word, which can start no block of its own. */
export function wrapMarkdown(line: string): string {
  const lines: string[] = [];
  for (const part of line.split(/ (?=\p{L})/u)) {
    const last = lines.pop();
    if (last === undefined) lines.push(part);
    else if (last.length + part.length < WIDEST) lines.push(`${last} ${part}`);
    else lines.push(last, `  ${part}`);
  }
  return lines.join('\n');
}
