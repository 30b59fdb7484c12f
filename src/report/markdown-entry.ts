import { uniq } from 'es-toolkit';
import type { Level, Location } from '../model/api.ts';
import { formatLocation } from '../support/errors.ts';
import { firstLine } from '../support/words.ts';
import { fenced, markdownText, plainText } from './escape.ts';
import type { Entry } from './fold.ts';
import type { Mention } from './overview.ts';
import type { DetailedFinding, ShownFix } from './types.ts';
import { fixLabel, shorten } from './wording.ts';
import { WIDEST, wrapMarkdown } from './wrap.ts';

export const ICONS: Record<Level, string> = { error: '❌', warning: '⚠️', notice: 'ℹ️' };

const LONGEST_LINE = 1000;
const MOST_FIXES = 10;

/** The address at which a place can be seen. */
export type Link = (location: Location) => string | undefined;

/** A command that our own messages quote, once escaped. Other backticks may be the user's, and stay as they are. */
const COMMAND = /&#96;((?:helm|arch-lint|git|uname)(?: [\w./-]+)+)&#96;/g;

export const inline = (text: string) => markdownText(shorten(text, LONGEST_LINE)).replace(COMMAND, '<code>$1</code>');

export const item = (markdown: string) => wrapMarkdown(`- ${markdown}`);

export function codeBlock(language: string, lines: string[]): string {
  return fenced(language, plainText(lines.map((line) => shorten(line, WIDEST)).join('\n')));
}

export function folded(summary: string, body: string): string {
  // A definition is the one indent that GitHub allows and does not grey out.
  return `${wrapMarkdown(`<details><summary>${summary}</summary><dl><dd>`)}\n\n${body}\n\n</dd></dl></details>`;
}

function place(location: Location, link: Link): string {
  const text = inline(formatLocation(location));
  const address = link(location);
  return address ? `[${text}](<${address}>)` : text;
}

function placeOf({ location, source }: DetailedFinding, link: Link): string {
  return location ? place(location, link) : inline(source);
}

/** One line of a list. */
function findingItem(finding: DetailedFinding, link: Link): string {
  return item(`${inline(firstLine(finding.message))} (${placeOf(finding, link)})`);
}

function excerptBlock({ excerpt, label }: DetailedFinding): string[] {
  const source = excerpt?.trim();
  return source ? [codeBlock('yaml', [label ? `${source}  # ← ${label}` : source])] : [];
}

function fixBlocks(fix: ShownFix, link: Link): string[] {
  return [
    wrapMarkdown(`**${fixLabel(fix)}:** ${inline(fix.description)}`),
    ...fix.edits.flatMap((edit) => [place(edit, link), codeBlock('diff', edit.diff)]),
  ];
}

function title({ lead, headline, findings }: Entry): string {
  const others = findings.length > 1 ? ` <i>(+${findings.length - 1} alike)</i>` : '';
  const [scenario, another] = uniq(findings.flatMap(({ scenarios }) => scenarios));
  const isExplored = scenario && !another && findings.every(({ values }) => values);
  return [
    `${ICONS[lead.level]} <b>${inline(lead.rule)}</b>: ${inline(headline)}${others}`,
    ...(isExplored ? [`<i>with ${inline(scenario)}</i>`] : []),
    ...(findings.some(({ fix }) => fix) ? ['🔧 <i>has a fix</i>'] : []),
  ].join(' · ');
}

export function briefEntry(entry: Entry, link: Link): string {
  return item(`${title(entry)} (${placeOf(entry.lead, link)})`);
}

export function mentionItem({ level, rule, headline, location, others, remarks = [] }: Mention, link: Link): string {
  const tail = `${location ? ` (${place(location, link)})` : ''}${others ? `, and ${others} more` : ''}`;
  const first = item(`${ICONS[level]} <b>${inline(rule)}</b>: ${inline(headline)}${tail}`);
  return [first, ...remarks.map((remark) => wrapMarkdown(`  - ${inline(remark)}`))].join('\n');
}

/** An entry with every one of its findings, folded under its headline. */
export function fullEntry(entry: Entry, link: Link): string {
  const { lead, reasons, coverage, findings, fixes, continues } = entry;
  const remarks = [
    ...reasons.map((reason) => item(inline(reason))),
    ...lead.related.map((other) => item(`${inline(other.message)}: ${place(other, link)}`)),
    ...coverage.map((covered) => item(inline(covered))),
    ...(continues ? [item(`otherwise as above, at ${placeOf(continues, link)}`)] : []),
  ];
  const others = uniq(findings.filter((finding) => finding !== lead).map((finding) => findingItem(finding, link)));
  const blocks = [
    placeOf(lead, link),
    ...excerptBlock(lead),
    remarks.join('\n'),
    ...fixes.slice(0, MOST_FIXES).flatMap((fix) => fixBlocks(fix, link)),
    ...(others.length > 0 ? ['**With the same cause:**', others.join('\n')] : []),
  ];
  return folded(title(entry), blocks.filter(Boolean).join('\n\n'));
}
