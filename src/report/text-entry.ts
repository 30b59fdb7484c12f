import { stripVTControlCharacters } from 'node:util';
import type { Location } from '../model/api.ts';
import { formatLocation } from '../support/errors.ts';
import { countOf } from '../support/words.ts';
import { plainLine } from './escape.ts';
import { type Entry, remarksOf } from './fold.ts';
import type { Mention } from './overview.ts';
import { LEVEL_STYLES, type Paint, type Style } from './paint.ts';
import type { DetailedFinding, ShownFix } from './types.ts';
import { shorten } from './wording.ts';
import { WIDEST, wrap } from './wrap.ts';

const MOST_FIXES = 3;
const LONGEST_EXCERPT = 200;
const LONGEST_RULE = 80;
const INDENT = '     ';

/** `text` after `prefix`, going on in further lines if it is too wide. */
export function paragraph(prefix: string, text: string, paint: Paint, ...styles: Style[]): string[] {
  const width = WIDEST - Math.max(stripVTControlCharacters(prefix).length, INDENT.length);
  return wrap(text, width).map((piece, index) => `${index === 0 ? prefix : INDENT}${paint(piece, ...styles)}`);
}

const quote = (line: string) => shorten(plainLine(shorten(line, WIDEST)).replaceAll('\t', '  '), LONGEST_EXCERPT);
const placeOf = ({ location, source }: DetailedFinding) => (location ? formatLocation(location) : source);

const titleOf = ({ level, rule }: Pick<Mention, 'level' | 'rule'>, paint: Paint) =>
  `${paint(`${level}[${shorten(plainLine(rule), LONGEST_RULE)}]`, 'bold', LEVEL_STYLES[level])}: `;

function excerpt({ lead }: Entry, { line }: Location, margin: string, paint: Paint): string[] {
  if (lead.excerpt === undefined) return [];
  const text = quote(lead.excerpt).trimEnd();
  const indent = text.length - text.trimStart().length;
  const gutter = paint(`${margin} |`, 'blue');
  const style = LEVEL_STYLES[lead.level];
  const carets = `${gutter} ${' '.repeat(indent)}${paint('^'.repeat(Math.max(text.length - indent, 1)), style)}`;
  const label = plainLine(lead.label ?? '');
  const fits = margin.length + text.length + label.length + ' |  '.length < WIDEST;
  return [
    gutter,
    `${paint(`${String(line).padStart(margin.length)} |`, 'blue')} ${text}`,
    ...(fits
      ? [label ? `${carets} ${paint(label, style)}` : carets]
      : [carets, ...paragraph(`${gutter} `, label, paint, style)]),
  ];
}

function fixLines({ description, safe, edits }: ShownFix, paint: Paint): string[] {
  const label = safe ? paint('fix, verified:', 'bold', 'green') : paint('fix, verified but unsafe:', 'bold', 'yellow');
  const painted = (line: string) => paint(quote(line), line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : 'dim');
  return [
    ...paragraph(`${label} `, description, paint),
    ...edits.flatMap((edit) => [
      ...paragraph(`  ${paint('-->', 'blue')} `, formatLocation(edit), paint),
      ...edit.diff.map((line) => `   ${painted(line)}`),
    ]),
  ];
}

/** An entry in the manner of a compiler. */
export function entryLines(entry: Entry, previous: Entry | undefined, paint: Paint): string[] {
  const { lead, continues, fixes } = entry;
  const margin = ' '.repeat(Math.max(String(lead.location?.line ?? '').length, 2));
  const isApart = continues && previous?.lead.rule !== lead.rule;
  const remarks = [...remarksOf(entry), ...(isApart ? [`otherwise as above, at ${placeOf(continues)}`] : [])];
  const otherFixes = fixes.length - MOST_FIXES;
  return [
    ...paragraph(titleOf(lead, paint), entry.headline, paint, 'bold'),
    ...paragraph(`${margin}${paint('-->', 'blue')} `, placeOf(lead), paint),
    ...(lead.location ? excerpt(entry, lead.location, margin, paint) : []),
    ...remarks.flatMap((remark) => paragraph(`${margin} ${paint('=', 'blue')} `, remark, paint)),
    ...fixes.slice(0, MOST_FIXES).flatMap((fix) => fixLines(fix, paint)),
    ...(otherFixes > 0 ? [`${countOf(otherFixes, 'more fix', 'more fixes')}: see arch-lint fix --dry-run`] : []),
  ];
}

export function mentionLines(mention: Mention, paint: Paint): string[] {
  const { headline, location, others, remarks = [] } = mention;
  const title = titleOf(mention, paint);
  const more = others ? `, and ${others} more` : '';
  const placed = `${headline}${location ? ` (${formatLocation(location)})` : ''}${more}`;
  const fits = paragraph(title, placed, paint).length === 1;
  return [
    ...paragraph(title, fits ? placed : `${headline}${more}`, paint),
    ...remarks.flatMap((remark) => paragraph(`   ${paint('=', 'blue')} `, remark, paint)),
  ];
}
