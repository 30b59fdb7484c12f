import type { Edit, Fix } from '../../model/api.ts';
import { fenced, isPrintable, markdownText } from '../../report/escape.ts';
import { narrow, type Replacement } from '../../report/gate/edits.ts';
import { isBare } from '../../report/gate/scalars.ts';
import { repositoryPath } from '../../report/repository-path.ts';
import { fixLabel, shorten } from '../../report/wording.ts';
import { MAX_BODY_BYTES } from './api.ts';
import { marker } from './comment.ts';
import type { Hunk, ToHead } from './head-lines.ts';

export interface Diff {
  cwd: string;
  linesOf: (file: string) => string[];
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

/**
 * A suggestion replaces at least one line, so an insertion takes in the line above it or the one below. That must be
 * one that the edit repeats already, or one that holds no value.
 */
function candidates(edit: Edit, lines: string[]): Replacement[] {
  const { line, before, after } = narrow(edit, lines);
  if (before.length > 0) return [{ line, before, after }];
  const [above, below] = [line - 1, line].map((number) => {
    const text = lines[number - 1];
    return (edit.line <= number && number <= edit.endLine) || isBare(text ?? '') ? text : undefined;
  });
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
  return candidates(edit, diff.linesOf(edit.file))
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
export function suggestionsFor(fix: Fix, identity: unknown, diff: Diff): Suggestion[] {
  const { description, edits } = fix;
  const suggestions = edits.flatMap((edit, index): Suggestion[] => {
    const anchored = anchor(edit, diff);
    if (!anchored) return [];
    const { file, line, before, after } = anchored;
    const text = after.join('\n');
    const part = edits.length > 1 ? ` (part ${index + 1} of ${edits.length}; apply them together)` : '';
    const words = `**${fixLabel(fix)}**${part}: ${markdownText(shorten(description, 1000))}`;
    const body = `${marker(identity, index, file, text)}\n${words}\n\n${fenced('suggestion', text)}`;
    // What is suggested gets committed, so it cannot be escaped.
    if (!isPrintable(text) || Buffer.byteLength(body) > MAX_BODY_BYTES) return [];
    const range = before.length > 1 ? { start_line: line, start_side: 'RIGHT' as const } : {};
    return [{ path: file, body, line: line + before.length - 1, side: 'RIGHT', ...range }];
  });
  return suggestions.length === edits.length ? suggestions : [];
}
