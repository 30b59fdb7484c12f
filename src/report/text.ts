import type { Verdict } from '../model/api.ts';
import { groupBy } from '../support/data.ts';
import { plainLine, plainText } from './escape.ts';
import { lineReader } from './excerpt.ts';
import { fold } from './fold.ts';
import { type Paint, painter, type Style } from './paint.ts';
import { entryLines } from './text-entry.ts';
import type { Outcome } from './types.ts';
import { describeChanges, type Tone, toneOf, verdictRows, worstRows } from './verdicts.ts';
import { placedMessage, shorten, summaryLine } from './wording.ts';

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
  const page = { paint: painter(color), linesOf: lineReader(outcome.cwd) };
  const blocks = [
    ...fold(outcome.findings).map((entry) => entryLines(entry, page)),
    verdictTable(outcome, page.paint),
    changeLines(outcome, page.paint),
    outcome.notes.map((note) => `${page.paint('note:', 'bold')} ${plainText(placedMessage(note))}`),
    [page.paint(summaryLine(outcome), 'bold')],
  ];
  const text = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${text.join('\n\n')}\n`;
}
