import { countOf, firstLine } from '../support/words.ts';
import { capacityBlocks } from './capacity.ts';
import { checkedNoWorkload } from './coverage.ts';
import type { Entry } from './fold.ts';
import {
  briefEntry,
  codeBlock,
  folded,
  fullEntry,
  ICONS,
  inline,
  item,
  type Link,
  mentionItem,
} from './markdown-entry.ts';
import {
  IN_PART,
  NOT_CHECKED,
  NOT_MEANT,
  PASSED,
  sourceTables,
  type Table,
  TONE_ICONS,
  valueTable,
  workloadTable,
} from './markdown-tables.ts';
import { isCleanChange, overviewOf } from './overview.ts';
import type { Outcome } from './types.ts';
import { describeVerdictChanges, verdictRows } from './verdicts.ts';
import { answerOf, hasNoChange, placedMessage, shorten, summaryLine } from './wording.ts';
import { WIDEST, wrap, wrapMarkdown } from './wrap.ts';

/** Kept free for headings, the last line and the remarks on what is left out. */
const RESERVED_BYTES = 4096;
const LONGEST_FAILURE = 2000;

export interface MarkdownOptions {
  title?: string;
  /** The text is cut to this size, the mildest parts first. */
  maxBytes?: number;
  /** Takes the place of the counts in the heading. */
  answer?: { text: string; icon?: string };
  link?: Link;
  /** Every finding in full, and every table. */
  verbose?: boolean;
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
const bullet = (text: string) => item(inline(text));
const list = (bytes: number, items: string[]) => within(bytes, items.map(bullet));
const section = (heading: string, body: string) => body && `### ${heading}\n\n${body}`;
const appendix = (summary: string, body: string) => body && folded(summary, body);

function iconOf(outcome: Outcome): string {
  const { exitCode, errors, warnings } = outcome.summary;
  if (hasNoChange(outcome)) return NOT_MEANT;
  if (exitCode !== 0) return exitCode === 2 ? NOT_CHECKED : ICONS.error;
  if (errors + warnings > 0) return ICONS.warning;
  const hasGap = outcome.sources.some(({ gaps }) => gaps?.some(({ isOptional }) => !isOptional));
  return hasGap || checkedNoWorkload(outcome) ? IN_PART : PASSED;
}

function changeList(outcome: Outcome, bytes: number): string {
  const changes = describeVerdictChanges(outcome).map(({ text, tone }) => `${TONE_ICONS[tone]} ${text}`);
  return list(bytes, changes);
}

function failureBlock(message: string): string {
  const lines = shorten(message.trim(), LONGEST_FAILURE).split(/\r?\n/);
  const wrapped = lines.flatMap((line) => wrap(line, WIDEST));
  return codeBlock('text', wrapped);
}

/** Where not all fit in full, the worst do, and the others get a line each. */
function findingList(entries: Entry[], bytes: number, link: Link): string {
  const all = entries.map((entry) => fullEntry(entry, link));
  if (sizeOf(all) <= bytes) return all.join('\n\n');
  const full = firstThatFit(all, bytes / 4);
  const brief = entries.slice(full.length).map((entry) => briefEntry(entry, link));
  return [...full, within(bytes - sizeOf(full), brief)].join('\n\n');
}

/** The answer first, then what changed, then the details, folded. */
export function formatMarkdown(outcome: Outcome, options: MarkdownOptions = {}): string {
  const { title = 'arch-lint', maxBytes = Infinity, link = () => undefined, answer, verbose = false } = options;
  const room = maxBytes - RESERVED_BYTES;
  const workloads = verdictRows(outcome);
  const { entries, mentions, unchecked, notes } = overviewOf(outcome, verbose);
  const isBrief = !verbose && isCleanChange(outcome);
  const sources = sourceTables(outcome, workloads, isBrief);
  const failures = outcome.failures.map((failure) => failureBlock(placedMessage(failure)));
  const ignored = outcome.ignored.map(
    ({ rule, message, reason }) => `${rule}: ${firstLine(message)} Reason: ${reason}`,
  );

  const opening = [
    `## ${answer?.icon ?? iconOf(outcome)} ${inline(title)}: ${answer?.text ?? answerOf(outcome)}`,
    table(room * 0.1, sources.top),
    outcome.changes?.length === 0
      ? 'No verdict differs from the base.'
      : section('What this changes', changeList(outcome, room * 0.1)),
    within(room * 0.15, capacityBlocks(outcome), '\n\n'),
    section('Not checked', within(room * 0.1, [...failures, ...unchecked.map(bullet)], '\n\n')),
  ];
  const appendices = [
    appendix('Results by source', sources.all ? table(room * 0.1, sources.all) : ''),
    appendix('Verdicts by workload', table(room * 0.1, workloadTable(outcome, workloads))),
    appendix('Which value places which workload', verbose ? table(room * 0.1, valueTable(outcome)) : ''),
    appendix(countOf(ignored.length, 'ignored finding'), list(room * 0.05, ignored)),
  ];
  const mentionItems = mentions.map((mention) => mentionItem(mention, link));
  const mentioned = within(room * 0.1, mentionItems);
  const closing = [
    section('Notes', list(room * 0.05, notes.map(placedMessage))),
    ...(isBrief ? [] : ['---', ...appendices]),
    wrapMarkdown(`${summaryLine(outcome)}${mentioned && ' With `verbose`, all is shown in full.'}`),
  ];
  const inFull = findingList(entries, room - sizeOf([...opening, mentioned, ...closing]), link);
  const findings = section('Findings', [inFull, mentioned].filter(Boolean).join('\n\n'));
  return `${[...opening, findings, ...closing].filter(Boolean).join('\n\n')}\n`;
}

/** For a run that stopped at an error. */
export function formatRefusal(message: string, title = 'arch-lint'): string {
  return `## ${NOT_CHECKED} ${inline(title)} stopped\n\n${failureBlock(message)}\n`;
}
