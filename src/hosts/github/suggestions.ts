import type { Edit, Fix } from '../../model/api.ts';
import { fenced, isPrintable, markdownText } from '../../report/escape.ts';
import { type LineReader, narrow, type Replacement } from '../../report/excerpt.ts';
import { repositoryPath } from '../../report/repository-path.ts';
import { shorten } from '../../report/wording.ts';
import { MAX_BODY_BYTES } from './api.ts';
import { marker } from './comment.ts';
import type { ToHead } from './head-lines.ts';
import type { Hunk } from './hunks.ts';

export interface Diff {
  cwd: string;
  linesOf: LineReader;
  toHead: ToHead;
  hunksOf: (file: string) => Hunk[];
}

/** A review comment, in the API's words. */
export interface Suggestion {
  path: string;
  body: string;
  line: number;
  side: 'RIGHT';
  start_line?: number;
  start_side?: 'RIGHT';
}

/** A suggestion replaces at least one line, so an insertion takes in the line above it or the one below. */
function candidates(edit: Edit, linesOf: LineReader): Replacement[] {
  const { line, before, after } = narrow(edit, linesOf);
  if (before.length > 0) return [{ line, before, after }];
  const above = linesOf(edit.file)[line - 2];
  const below = linesOf(edit.file)[line - 1];
  return [
    ...(above === undefined ? [] : [{ line: line - 1, before: [above], after: [above, ...after] }]),
    ...(below === undefined ? [] : [{ line, before: [below], after: [...after, below] }]),
  ];
}

function holds({ newStart, lines }: Hunk, { line, before }: Replacement): boolean {
  const shown = lines.filter((text) => /^[ +]/.test(text)).map((text) => text.slice(1).replace(/\r$/, ''));
  return before.every((text, offset) => shown[line - newStart + offset] === text);
}

/** The edit in the head's lines, if one hunk of the pull request shows just the lines that it replaces. */
function anchor(edit: Edit, diff: Diff): (Replacement & { file: string }) | undefined {
  const inCheckout = repositoryPath(diff.cwd, edit.file);
  return candidates(edit, diff.linesOf)
    .flatMap((candidate) => {
      const { file, line } = diff.toHead({ file: inCheckout, line: candidate.line });
      return line === undefined ? [] : { ...candidate, file, line };
    })
    .find((candidate) => diff.hunksOf(candidate.file).some((hunk) => holds(hunk, candidate)));
}

/**
 * A suggestion for each of a fix's edits, or none: only the whole fix was verified. They leave the finding's own
 * words to its annotation. `identity` tells the fix from one with the same text elsewhere in the file.
 */
export function suggestionsFor({ description, edits }: Fix, identity: unknown, diff: Diff): Suggestion[] {
  const suggestions = edits.flatMap((edit, index): Suggestion[] => {
    const anchored = anchor(edit, diff);
    if (!anchored) return [];
    const { file, line, before, after } = anchored;
    const text = after.join('\n');
    const part = edits.length > 1 ? ` (part ${index + 1} of ${edits.length}; apply them together)` : '';
    const words = `**Verified fix**${part}: ${markdownText(shorten(description, 1000))}`;
    const body = `${marker(identity, index, file, text)}\n${words}\n\n${fenced('suggestion', text)}`;
    // What is suggested gets committed, so it cannot be escaped.
    if (!isPrintable(text) || Buffer.byteLength(body) > MAX_BODY_BYTES) return [];
    const range = before.length > 1 ? { start_line: line, start_side: 'RIGHT' as const } : {};
    return [{ path: file, body, line: line + before.length - 1, side: 'RIGHT', ...range }];
  });
  return suggestions.length === edits.length ? suggestions : [];
}
