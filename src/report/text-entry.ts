import type { Fix, Level, Location } from '../model/api.ts';
import { formatLocation } from '../support/errors.ts';
import { countOf } from '../support/words.ts';
import { plainLine } from './escape.ts';
import { diffLines, type LineReader } from './excerpt.ts';
import { type Entry, remarksOf } from './fold.ts';
import type { Paint, Style } from './paint.ts';
import { shorten } from './wording.ts';

const LEVEL_STYLES: Record<Level, Style> = { error: 'red', warning: 'yellow', notice: 'cyan' };
const MOST_FIXES = 3;
const LONGEST_EXCERPT = 200;

export interface Page {
  paint: Paint;
  linesOf: LineReader;
}

const quote = (line: string) => plainLine(shorten(line, LONGEST_EXCERPT)).replaceAll('\t', '  ');

function excerpt({ lead }: Entry, { file, line }: Location, margin: string, { paint, linesOf }: Page): string[] {
  const source = line === undefined ? undefined : linesOf(file)[line - 1];
  if (source === undefined) return [];
  const text = quote(source).trimEnd();
  const indent = text.length - text.trimStart().length;
  const carets = '^'.repeat(Math.max(text.length - indent, 1));
  const mark = lead.label ? `${carets} ${plainLine(lead.label)}` : carets;
  return [
    paint(`${margin} |`, 'blue'),
    `${paint(`${String(line).padStart(margin.length)} |`, 'blue')} ${text}`,
    `${paint(`${margin} |`, 'blue')} ${' '.repeat(indent)}${paint(mark, LEVEL_STYLES[lead.level])}`,
  ];
}

/** Everything under an entry's headline but its fixes. */
function explanation(entry: Entry, page: Page): string[] {
  const { location, source } = entry.lead;
  const margin = ' '.repeat(Math.max(String(location?.line ?? '').length, 2));
  return [
    `${margin}${page.paint('-->', 'blue')} ${plainLine(location ? formatLocation(location) : source)}`,
    ...(location ? excerpt(entry, location, margin, page) : []),
    ...remarksOf(entry).map((remark) => `${margin} ${page.paint('=', 'blue')} ${plainLine(remark)}`),
  ];
}

function fixLines({ description, edits }: Fix, { paint, linesOf }: Page): string[] {
  const painted = (line: string) => paint(quote(line), line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : 'dim');
  return [
    `${paint('fix, verified:', 'bold', 'green')} ${plainLine(description)}`,
    ...edits.flatMap((edit) => [
      `  ${paint('-->', 'blue')} ${plainLine(formatLocation(edit))}`,
      ...diffLines(edit, linesOf).map((line) => `   ${painted(line)}`),
    ]),
  ];
}

/** An entry in the manner of a compiler. */
export function entryLines(entry: Entry, page: Page): string[] {
  const { level, rule } = entry.lead;
  const otherFixes = entry.fixes.length - MOST_FIXES;
  const title = page.paint(`${level}[${plainLine(rule)}]`, 'bold', LEVEL_STYLES[level]);
  return [
    `${title}${page.paint(`: ${plainLine(entry.headline)}`, 'bold')}`,
    ...explanation(entry, page),
    ...entry.fixes.slice(0, MOST_FIXES).flatMap((fix) => fixLines(fix, page)),
    ...(otherFixes > 0 ? [`${countOf(otherFixes, 'more fix', 'more fixes')}: see arch-lint fix --dry-run`] : []),
  ];
}
