import type { Level, Location, Verdict } from '../model/api.ts';
import { type Tone, toneOf } from '../model/verdicts.ts';
import { groupBy } from '../support/data.ts';
import { formatLocation } from '../support/errors.ts';
import { countOf } from '../support/words.ts';
import { leftOutUnsaid } from './coverage.ts';
import { plainLine, plainText } from './escape.ts';
import { type Entry, fold, remarksOf } from './fold.ts';
import type { Outcome, ShownFix } from './types.ts';
import { describeChanges, verdictRows, worstRows } from './verdicts.ts';
import { placedMessage, shorten, summaryLine } from './wording.ts';

const LEVEL_STYLES: Record<Level, Style> = { error: 'red', warning: 'yellow', notice: 'cyan' };
const MOST_FIXES = 3;
const LONGEST_EXCERPT = 200;

const quote = (line: string) => plainLine(shorten(line, LONGEST_EXCERPT)).replaceAll('\t', '  ');

function excerpt({ lead }: Entry, { line }: Location, margin: string, paint: Paint): string[] {
  if (lead.excerpt === undefined) return [];
  const text = quote(lead.excerpt).trimEnd();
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
function explanation(entry: Entry, paint: Paint): string[] {
  const { location, source } = entry.lead;
  const margin = ' '.repeat(Math.max(String(location?.line ?? '').length, 2));
  return [
    `${margin}${paint('-->', 'blue')} ${plainLine(location ? formatLocation(location) : source)}`,
    ...(location ? excerpt(entry, location, margin, paint) : []),
    ...remarksOf(entry).map((remark) => `${margin} ${paint('=', 'blue')} ${plainLine(remark)}`),
  ];
}

function fixLines({ description, safe, edits }: ShownFix, paint: Paint): string[] {
  const label = safe ? paint('fix, verified:', 'bold', 'green') : paint('fix, verified but unsafe:', 'bold', 'yellow');
  const painted = (line: string) => paint(quote(line), line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : 'dim');
  return [
    `${label} ${plainLine(description)}`,
    ...edits.flatMap((edit) => [
      `  ${paint('-->', 'blue')} ${plainLine(formatLocation(edit))}`,
      ...edit.diff.map((line) => `   ${painted(line)}`),
    ]),
  ];
}

/** An entry in the manner of a compiler. */
function entryLines(entry: Entry, paint: Paint): string[] {
  const { level, rule } = entry.lead;
  const otherFixes = entry.fixes.length - MOST_FIXES;
  const title = paint(`${level}[${plainLine(rule)}]`, 'bold', LEVEL_STYLES[level]);
  return [
    `${title}${paint(`: ${plainLine(entry.headline)}`, 'bold')}`,
    ...explanation(entry, paint),
    ...entry.fixes.slice(0, MOST_FIXES).flatMap((fix) => fixLines(fix, paint)),
    ...(otherFixes > 0 ? [`${countOf(otherFixes, 'more fix', 'more fixes')}: see arch-lint fix --dry-run`] : []),
  ];
}

const CODES = { bold: '1', dim: '2', red: '31', green: '32', yellow: '33', blue: '34', cyan: '36' };

export type Style = keyof typeof CODES;
export type Paint = (text: string, ...styles: Style[]) => string;

// util.styleText came only with Node 20.12, and later versions decide for themselves whether to colour.
function painter(color: boolean): Paint {
  if (!color) return (text) => text;
  return (text, ...styles) => `\x1b[${styles.map((style) => CODES[style]).join(';')}m${text}\x1b[0m`;
}

const MOST_ROWS = 40;
const LONGEST_NAME = 80;
const TONE_STYLES: Record<Tone, Style> = { bad: 'red', doubtful: 'yellow', good: 'green' };

function verdictTable(outcome: Outcome, paint: Paint): string[] {
  const { shown, omitted } = worstRows(verdictRows(outcome), MOST_ROWS);
  const rows = shown.map((row) => ({ ...row, workload: `  ${plainLine(shorten(row.workload, LONGEST_NAME))}` }));
  const profiles = outcome.profiles.map(plainLine);
  const nameWidth = Math.max('workload'.length, ...rows.map(({ workload }) => workload.length));
  const widths = profiles.map((name, column) =>
    Math.max(name.length, ...rows.map(({ verdicts }) => verdicts[column]?.length ?? 0)),
  );
  const pad = (text: string, column: number) => (column < widths.length - 1 ? text.padEnd(widths[column] ?? 0) : text);
  const cell = (verdict: Verdict | undefined, column: number) =>
    paint(pad(verdict ?? '-', column), verdict ? TONE_STYLES[toneOf(verdict)] : 'dim');

  const body = [...groupBy(rows, ({ source }) => source)].flatMap(([source, own]) => [
    plainLine(source),
    ...own.map(({ workload, verdicts }) => [workload.padEnd(nameWidth), ...verdicts.map(cell)].join('  ')),
  ]);
  const header = paint(['workload'.padEnd(nameWidth), ...profiles.map(pad)].join('  '), 'bold');
  return [
    ...(body.length > 0 ? [header, ...body] : []),
    ...(omitted ? [paint(`${omitted}; --format json lists all.`, 'dim')] : []),
    ...outcome.sources
      .filter(({ checked }) => !checked)
      .map(({ name }) => `${plainLine(name)}: ${paint('not checked', 'red')}`),
    ...leftOutUnsaid(outcome).map(plainLine),
  ];
}

function changeLines(outcome: Outcome, paint: Paint): string[] {
  const lines = describeChanges(outcome);
  if (lines.length === 0) return [];
  return [
    paint('Changes since the base', 'bold'),
    ...lines.slice(0, MOST_ROWS).map(({ text, tone }) => `  ${paint(plainLine(text), TONE_STYLES[tone])}`),
    ...(lines.length > MOST_ROWS ? [`  and ${lines.length - MOST_ROWS} more`] : []),
  ];
}

export function formatText(outcome: Outcome, color: boolean): string {
  const paint = painter(color);
  const blocks = [
    ...fold(outcome.findings).map((entry) => entryLines(entry, paint)),
    verdictTable(outcome, paint),
    changeLines(outcome, paint),
    outcome.notes.map((note) => `${paint('note:', 'bold')} ${plainText(placedMessage(note))}`),
    [paint(summaryLine(outcome), 'bold')],
  ];
  const text = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${text.join('\n\n')}\n`;
}
