// The table as it is kept in a user's file, between two markers.
import path from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import type { marked as Marked } from 'marked';
import { inline } from '../../report/markdown-entry.ts';
import { STATUSES } from '../../report/matrix.ts';
import { assertNoLinkOut, readBytes, statOf } from '../../support/disk.ts';
import { InputError } from '../../support/errors.ts';
import { DEFAULT_LIMITS } from '../../support/limits.ts';
import { displayPath, isInside, repositoryRoot } from '../../support/paths.ts';
import { decodeForEditing } from '../../support/text.ts';
import { listSome, shellWord } from '../../support/words.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';

const START = '<!-- arch-lint matrix start -->';
const END = '<!-- arch-lint matrix end -->';
const MARKER = /^[ \t]*<!--\s*arch-lint matrix (start|end)\s*-->[ \t]*(?=\r?$)/gm;

export interface StoredTable {
  /** Absolute. */
  file: string;
  name: string;
  /** That of the first marker. */
  line?: number;
  /** What stands between the markers. */
  table: string;
  holds: (table: string) => boolean;
  /** The file's bytes with this table between its markers, which go at its end if it has none. */
  with: (table: string) => Buffer;
}

/** A formatter may pad a table's cells, or wrap a paragraph. */
const gistOf = (markdown: string) =>
  markdown
    .split(/^(?=```)/m)
    .map((part) => (part.startsWith('```yaml') ? part.replaceAll('\r', '') : part.replace(/-{3,}|\s+/g, '')))
    .join('');

/** One in a code fence is an example. */
function markersIn(text: string, marked: typeof Marked): RegExpExecArray[] {
  // The parser gives no offsets, so each marker carries its own.
  const tag = (offset: number) => `<!-- marker at ${offset} -->`;
  const tagged = text.replace(MARKER, (marker, _, offset: number) => marker + tag(offset));
  let examples = '';
  void marked.walkTokens(marked.lexer(tagged), (token) => {
    if (token.type === 'code' && token.codeBlockStyle !== 'indented') examples += token.raw;
  });
  return [...text.matchAll(MARKER)].filter(({ index }) => !examples.includes(tag(index)));
}

/** Throws unless the file is absent, has no marker, or has one pair. */
export async function readStoredTable(given: string, cwd: string): Promise<StoredTable> {
  const { marked } = await import('marked');
  const file = path.resolve(cwd, given);
  const name = displayPath(cwd, file);
  const root = repositoryRoot(cwd, cwd);
  if (isInside(root, file)) assertNoLinkOut(file, root, name);
  const { text, encode } = decodeForEditing(statOf(file) ? readBytes(file, name, DEFAULT_LIMITS) : Buffer.of());

  const markers = markersIn(text, marked);
  const lineOf = ({ index }: RegExpExecArray) => lineIndexAt(text, index) + 1;
  const stray = markers.find(([, word], index) => word !== ['start', 'end'][index] || markers.length === 1);
  if (stray) {
    const message = `This marker is out of place. Keep one line ${START} and, below it, one line ${END}.`;
    throw new InputError(message, { file: name, line: lineOf(stray) });
  }

  const [start, end] = markers;
  const spelled = (lines: string) => (text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines);
  const gap = text === '' ? '' : spelled(text.endsWith('\n') ? '\n' : '\n\n');
  const before = start ? text.slice(0, start.index + start[0].length) : text + gap + START;
  const old = end ? text.slice(before.length, end.index) : '';
  const after = end ? text.slice(end.index) : spelled(`${END}\n`);
  return {
    file,
    name,
    line: start && lineOf(start),
    table: old,
    holds: (table) => gistOf(old) === gistOf(table),
    with(table) {
      const whole = before + spelled(`\n\n${table}\n`) + after;
      if (markersIn(whole, marked).length !== 2)
        throw new InputError('A code fence is never closed, so the table would be part of it. Close it.', {
          file: name,
        });
      const bytes = encode(whole);
      if (decodeForEditing(bytes).text === whole) return bytes;
      throw new InputError('This file is not UTF-8, so it cannot hold the table. Save it as UTF-8.', { file: name });
    },
  };
}

/** Whether one of a table's reasons lists the image. */
const lists = (table: string, image: string) =>
  new RegExp(String.raw`: (?:[^|<]*, )?${escapeRegExp(inline(image))}(?![\w/-])`).test(table);

/**
 * Throws if the new table differs for want of an answer that the stored one had, as in a registry's outage. An image
 * that the stored table already calls unknown holds nothing up.
 */
export function assertNothingForgotten(stored: StoredTable, table: string, unanswered: string[]): void {
  if (!stored.table.includes('|') || stored.holds(table)) return;
  const unknownRows = stored.table.split('\n').filter((row) => row.includes(STATUSES.unknown.icon));
  const forgotten = unanswered.filter(
    (image) => !unknownRows.some((row) => lists(row, image)) && (lists(table, image) || lists(stored.table, image)),
  );
  if (forgotten.length === 0) return;
  const message =
    `The matrix cannot be renewed or checked, since these images could not be looked up: ${listSome(forgotten)}. ` +
    'Try again, log in, or lock them. To publish them as unknown, delete the table and write it anew.';
  throw new InputError(message, { file: stored.name, line: stored.line });
}

export function staleMessage({ name, line }: StoredTable): string {
  const state = line === undefined ? 'holds no matrix' : 'holds a stale matrix';
  return `${name} ${state}. Run \`arch-lint matrix --write ${shellWord(name)}\` with the same options, and commit the file.`;
}
