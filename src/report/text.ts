import { chunk } from 'es-toolkit';
import type { Verdict } from '../model/api.ts';
import { type Tone, toneOf } from '../model/verdicts.ts';
import { groupBy } from '../support/data.ts';
import { plainLine } from './escape.ts';
import { overviewOf } from './overview.ts';
import { capacityLines } from './capacity.ts';
import { type Paint, painter, type Style } from './paint.ts';
import { entryLines, mentionLines, paragraph } from './text-entry.ts';
import type { Outcome } from './types.ts';
import { describeVerdictChanges, type VerdictRow, verdictRows, worstRows } from './verdicts.ts';
import { placedMessage, shorten, summaryLine } from './wording.ts';
import { WIDEST } from './wrap.ts';

const MOST_CHANGES = 40;
const LONGEST_NAME = 80;
const GAP = '  ';
const TONE_STYLES: Record<Tone, Style> = { bad: 'red', doubtful: 'yellow', good: 'green' };

export interface TextOptions {
  color: boolean;
  /** Every finding in full, and every workload's verdict. */
  verbose?: boolean;
}

const nameOf = (name: string) => shorten(plainLine(name), LONGEST_NAME);

/** Profiles that do not fit beside each other go on in another table. */
function tables(rows: VerdictRow[], { profiles, sources }: Outcome, paint: Paint): string[] {
  const hasHeadings = sources.length > 1;
  const titleOf = (workload: string) => `${hasHeadings ? '  ' : ''}${nameOf(workload)}`;
  const nameWidth = rows.reduce((most, row) => Math.max(most, titleOf(row.workload).length), 'workload'.length);
  const columns = profiles.map(nameOf).map((title, index) => ({
    title,
    index,
    width: rows.reduce((most, { verdicts }) => Math.max(most, verdicts[index]?.length ?? 0), title.length),
  }));
  const widest = Math.max(...columns.map(({ width }) => width + GAP.length));
  const fitsWhole = columns.reduce((sum, { width }) => sum + width + GAP.length, nameWidth) <= WIDEST;
  return (fitsWhole ? [columns] : chunk(columns, Math.floor((WIDEST - nameWidth) / widest))).flatMap((own) => {
    const line = (name: string, cellOf: (column: (typeof own)[number]) => [string, Style]) => {
      const cells = own.map((column) => {
        const [text, style] = cellOf(column);
        return paint(column === own.at(-1) ? text : text.padEnd(column.width), style);
      });
      return [name, ...cells].join(GAP);
    };
    const cell = (verdict?: Verdict): [string, Style] =>
      verdict ? [verdict, TONE_STYLES[toneOf(verdict)]] : ['-', 'dim'];
    return [
      line(paint('workload'.padEnd(nameWidth), 'bold'), ({ title }) => [title, 'bold']),
      ...[...groupBy(rows, ({ source }) => source)].flatMap(([source, workloads]) => [
        ...(hasHeadings ? paragraph('', source, paint) : []),
        ...workloads.map(({ workload, verdicts }) =>
          line(titleOf(workload).padEnd(nameWidth), ({ index }) => cell(verdicts[index])),
        ),
      ]),
    ];
  });
}

function verdictLines(outcome: Outcome, verbose: boolean, paint: Paint): string[] {
  // Against a base, the verdicts that matter are those that changed.
  if (outcome.changes && !verbose) return [];
  const rows = verdictRows(outcome);
  const { shown, omitted } = verbose ? { shown: rows } : worstRows(rows);
  return [
    ...(shown.length > 0 ? tables(shown, outcome, paint) : []),
    ...(omitted ? [paint(`${omitted}.`, 'dim')] : []),
  ];
}

function changeLines(outcome: Outcome, paint: Paint): string[] {
  const lines = describeVerdictChanges(outcome);
  if (lines.length === 0) return [];
  return [
    paint('Changes since the base', 'bold'),
    ...lines.slice(0, MOST_CHANGES).flatMap(({ text, tone }) => paragraph('  ', text, paint, TONE_STYLES[tone])),
    ...(lines.length > MOST_CHANGES ? [`  and ${lines.length - MOST_CHANGES} more`] : []),
  ];
}

export function formatText(outcome: Outcome, { color, verbose = false }: TextOptions): string {
  const paint = painter(color);
  const { entries, mentions, unchecked, notes } = overviewOf(outcome, verbose);
  const unrendered = outcome.sources.filter(
    ({ checked, gaps }) => !checked && (verbose || !gaps?.every(({ isOld }) => isOld)),
  );
  const hint = mentions.length > 0 ? ' --verbose shows all in full.' : '';
  const blocks = [
    ...entries.map((entry, index) => entryLines(entry, entries[index - 1], paint)),
    mentions.flatMap((mention) => mentionLines(mention, paint)),
    [
      ...verdictLines(outcome, verbose, paint),
      ...unrendered.flatMap(({ name }) => paragraph('', `${name}: not checked`, paint, 'red')),
      ...unchecked.flatMap((line) => paragraph('', line, paint)),
    ],
    capacityLines(outcome, paint),
    changeLines(outcome, paint),
    notes.flatMap((note) =>
      placedMessage(note)
        .split(/\r?\n/)
        .flatMap((line, index) => paragraph(index === 0 ? `${paint('note:', 'bold')} ` : '', line, paint)),
    ),
    paragraph('', `${summaryLine(outcome)}${hint}`, paint, 'bold'),
  ];
  const text = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${text.join('\n\n')}\n`;
}
