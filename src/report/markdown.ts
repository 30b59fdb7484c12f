import type { Verdict } from '../model/api.ts';
import { AUDITED_FIELDS } from '../model/placement-fields.ts';
import { countOf } from '../support/words.ts';
import { checkedNoWorkload, leftOutUnsaid } from './coverage.ts';
import { lineReader } from './excerpt.ts';
import { fold } from './fold.ts';
import { briefEntry, codeBlock, folded, fullEntry, ICONS, inline, type Page } from './markdown-entry.ts';
import { otherRefusals, sourceCells } from './source-cells.ts';
import type { Outcome } from './types.ts';
import { compareVerdicts, describeChanges, type Tone, toneOf, type VerdictRow, verdictRows } from './verdicts.ts';
import { answerOf, firstLine, hasNoChange, placedMessage, shorten, summaryLine } from './wording.ts';

const PASSED = '✅';
const NOT_CHECKED = '🚫';
const IN_PART = '❔';
const NOT_MEANT = '➖';

const TONE_ICONS: Record<Tone, string> = { bad: ICONS.error, doubtful: ICONS.warning, good: PASSED };
const CELL_ICONS = {
  unchecked: NOT_CHECKED,
  error: ICONS.error,
  warning: ICONS.warning,
  partial: IN_PART,
  good: PASSED,
  elsewhere: NOT_MEANT,
};
const ICONS_WORST_FIRST = Object.values(CELL_ICONS);

export interface Table {
  head: string;
  /** The worst first, so that a table cut short keeps what matters. */
  rows: string[];
}

const row = (cells: string[]) => `| ${cells.join(' | ')} |`;
const head = (titles: string[]) => `${row(titles.map(inline))}\n${row(titles.map(() => '---'))}`;

function sourceTable(outcome: Outcome, workloads: VerdictRow[]): Table {
  const cellsOf = sourceCells(outcome, workloads);
  const rows = outcome.sources.map((source) => {
    const cells = cellsOf(source).map(({ state, text }) => ({ icon: CELL_ICONS[state], text }));
    return {
      rank: Math.min(...cells.map(({ icon }) => ICONS_WORST_FIRST.indexOf(icon))),
      text: row([`**${inline(source.name)}**`, ...cells.map(({ icon, text }) => `${icon} ${text}`)]),
    };
  });
  const worstFirst = rows.sort((a, b) => a.rank - b.rank).map(({ text }) => text);
  return { head: head(['Source', ...outcome.profiles]), rows: worstFirst };
}

function workloadTable(outcome: Outcome, workloads: VerdictRow[]): Table {
  const { profiles } = outcome;
  // A pod that would fit gets no tick where the install stops at another object.
  const refused = new Set(otherRefusals(outcome).map(({ source, profile }) => JSON.stringify([source, profile])));
  const cell = (source: string, verdict: Verdict | undefined, column: number) => {
    const isMoot = verdict && toneOf(verdict) === 'good' && refused.has(JSON.stringify([source, profiles[column]]));
    return verdict ? `${isMoot ? NOT_MEANT : TONE_ICONS[toneOf(verdict)]} ${verdict}` : '';
  };
  const rows = workloads
    .toSorted((a, b) => compareVerdicts(a.verdicts, b.verdicts))
    .map(({ source, workload, verdicts }) =>
      row([inline(workload), inline(source), ...verdicts.map((verdict, column) => cell(source, verdict, column))]),
    );
  return { head: head(['Workload', 'Source', ...profiles]), rows };
}

/** Which value places which workload. */
function valueTable({ coverage }: Outcome): Table {
  const names = (values: string[]) => (values.length > 0 ? inline(values.join(', ')) : NOT_MEANT);
  const rows = coverage.flatMap(({ file, placementValues }) =>
    placementValues ? row([inline(file), ...AUDITED_FIELDS.map((field) => names(placementValues[field]))]) : [],
  );
  return { head: head(['Template', ...AUDITED_FIELDS]), rows };
}

/** Kept free for headings, the last line and the remarks on what is left out. */
const RESERVED_BYTES = 4096;
const LONGEST_FAILURE = 2000;

export interface MarkdownOptions {
  title?: string;
  /** The text is cut to this size, the mildest parts first. */
  maxBytes?: number;
  /** Takes the place of the counts in the heading. */
  answer?: { text: string; icon?: string };
  link?: Page['link'];
}

const sizeOf = (blocks: string[]) => blocks.reduce((sum, block) => sum + Buffer.byteLength(block) + 2, 0);

function firstThatFit(blocks: string[], bytes: number): string[] {
  let used = 0;
  const count = blocks.findIndex((block) => (used += sizeOf([block])) > bytes);
  return count === -1 ? blocks : blocks.slice(0, count);
}

const leftOut = (count: number) => (count > 0 ? `\n\n_${count} more left out for size; the JSON report has all._` : '');

function within(bytes: number, blocks: string[], separator = '\n'): string {
  const shown = firstThatFit(blocks, bytes);
  return shown.join(separator) + leftOut(blocks.length - shown.length);
}

const table = (bytes: number, { head, rows }: Table) => (rows.length > 0 ? within(bytes, [head, ...rows]) : '');
const bullet = (item: string) => `- ${inline(item)}`;
const list = (bytes: number, items: string[]) => within(bytes, items.map(bullet));
const section = (heading: string, body: string) => body && `### ${heading}\n\n${body}`;
const appendix = (summary: string, body: string) => body && folded(summary, body);

function iconOf(outcome: Outcome): string {
  const { exitCode, errors, warnings } = outcome.summary;
  if (hasNoChange(outcome)) return NOT_MEANT;
  if (exitCode !== 0) return exitCode === 2 ? NOT_CHECKED : ICONS.error;
  if (errors + warnings > 0) return ICONS.warning;
  return checkedNoWorkload(outcome) ? IN_PART : PASSED;
}

function changeList(outcome: Outcome, bytes: number): string {
  if (outcome.changes?.length === 0) return 'No verdict differs from the base.';
  const changes = describeChanges(outcome).map(({ text, tone }) => `${TONE_ICONS[tone]} ${text}`);
  return list(bytes, changes);
}

function failureBlock(message: string): string {
  return codeBlock('text', shorten(message.trim(), LONGEST_FAILURE).split('\n'));
}

/** Where not all fit in full, the worst do, and the others get a line each. */
function findingList({ findings }: Outcome, bytes: number, page: Page): string {
  const entries = fold(findings);
  const all = entries.map((entry) => fullEntry(entry, page));
  if (sizeOf(all) <= bytes) return all.join('\n\n');
  const full = firstThatFit(all, bytes / 4);
  const brief = entries.slice(full.length).map((entry) => briefEntry(entry, page));
  return [...full, within(bytes - sizeOf(full), brief)].join('\n\n');
}

/** The answer first, then what changed, then the details, folded. */
export function formatMarkdown(outcome: Outcome, options: MarkdownOptions = {}): string {
  const { title = 'arch-lint', maxBytes = Infinity, link, answer } = options;
  const room = maxBytes - RESERVED_BYTES;
  const workloads = verdictRows(outcome);
  const failures = outcome.failures.map((failure) => failureBlock(placedMessage(failure)));
  const ignored = outcome.ignored.map(
    ({ rule, message, reason }) => `${rule}: ${firstLine(message)} Reason: ${reason}`,
  );

  const opening = [
    `## ${answer?.icon ?? iconOf(outcome)} ${inline(title)}: ${answer?.text ?? answerOf(outcome)}`,
    table(room * 0.2, sourceTable(outcome, workloads)),
    section('What this changes', changeList(outcome, room * 0.1)),
    section('Not checked', within(room * 0.1, [...failures, ...leftOutUnsaid(outcome).map(bullet)], '\n\n')),
  ];
  const closing = [
    section('Notes', list(room * 0.05, outcome.notes.map(placedMessage))),
    '---',
    appendix('Verdicts by workload', table(room * 0.1, workloadTable(outcome, workloads))),
    appendix('Which value places which workload', table(room * 0.1, valueTable(outcome))),
    appendix(countOf(ignored.length, 'ignored finding'), list(room * 0.05, ignored)),
    summaryLine(outcome),
  ];
  const page = { linesOf: lineReader(outcome.cwd), link };
  const findings = section('Findings', findingList(outcome, room - sizeOf([...opening, ...closing]), page));
  return `${[...opening, findings, ...closing].filter(Boolean).join('\n\n')}\n`;
}

/** For a run that stopped at an error. */
export function formatRefusal(message: string, title = 'arch-lint'): string {
  return `## ${NOT_CHECKED} ${inline(title)} stopped\n\n${failureBlock(message)}\n`;
}
