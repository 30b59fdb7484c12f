import { CST, Lexer } from 'yaml';
import { COMMENTED_OUT, type Layout } from './layout.ts';
import type { Splice } from './splices.ts';

/** The lexer yields these to say what follows. They take no room in the text. */
const SIGNALS = new Set<string>([CST.DOCUMENT, CST.FLOW_END, CST.SCALAR]);

function commentsIn(text: string): { offset: number; comment: string }[] {
  const comments = [];
  let [offset, previous] = [0, ''];
  for (const token of new Lexer().lex(text)) {
    if (token.startsWith('#') && previous !== CST.SCALAR) comments.push({ offset, comment: token.trimEnd() });
    if (!SIGNALS.has(token)) offset += token.length;
    previous = token;
  }
  return comments;
}

export const keepsComments = (before: string, after: string) => commentsIn(after).length >= commentsIn(before).length;

export interface Cut extends Splice {
  /** The comments in it are about what it deletes, except for entries that were commented out. */
  takesComments?: boolean;
}

/** The splices, with each other comment that they would take out put back on a line above the change. */
export function keepingComments(splices: Cut[], layout: Layout): Splice[] {
  const { text, lineBreak } = layout;
  const risky = splices.filter(({ start, end }) => text.slice(start, end).includes('#'));
  const comments = risky.length > 0 ? commentsIn(text) : [];
  const survivingLine = (offset: number): number => {
    const line = layout.lineStart(offset);
    const joining = splices.find(({ start, end }) => start < line && line <= end && layout.column(start) > 0);
    return joining ? survivingLine(joining.start) : line;
  };
  const restored = risky.flatMap(({ start, end, takesComments }): Splice[] => {
    const lost = comments
      .filter(({ offset }) => offset >= start && offset < end)
      .filter(({ offset, comment }) => !takesComments || (layout.startsLine(offset) && COMMENTED_OUT.test(comment)));
    const line = survivingLine(start);
    const indent = /^ */.exec(text.slice(line, layout.nextLineStart(line)))?.[0] ?? '';
    const lines = lost.map(({ comment }) => indent + comment + lineBreak);
    return lost.length > 0 ? [{ start: line, end: line, text: lines.join('') }] : [];
  });
  return [...splices, ...restored];
}
