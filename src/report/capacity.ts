// The capacity table: a row for each set of pools and resource.
import { intersection } from 'es-toolkit';
import type { Capacity } from '../model/api.ts';
import { amountText } from '../model/quantity.ts';
import { groupBy } from '../support/data.ts';
import { listSome } from '../support/words.ts';
import { markdownText, plainLine } from './escape.ts';
import { ICONS } from './markdown-entry.ts';
import { row } from './markdown-tables.ts';
import { LEVEL_STYLES, type Paint } from './paint.ts';
import type { Outcome } from './types.ts';

const BAR_CELLS = 10;
const MOST_POOLS_NAMED = 3;
const MOST_ROWS = 30;
const TIGHT = 0.9;

const load = (requested: number, allocatable: number) => (requested === 0 ? 0 : requested / allocatable);

/** Only what is exactly full reads as 100%, and only what is empty as 0%. */
function percent(share: number): string {
  if (!Number.isFinite(share)) return 'no room';
  if (share > 0 && share < 0.005) return '<1%';
  const whole = Math.round(share * 100);
  return `${whole === 100 ? 100 + Math.sign(share - 1) : whole}%`;
}

const hasChanged = ({ requested, allocatable, before = requested, allocatableBefore = allocatable }: Capacity) =>
  before !== requested || allocatableBefore !== allocatable;

export const changesCapacity = ({ capacity = [] }: Outcome) => capacity.some(hasChanged);

function changeOf(sum: Capacity): string {
  if (!hasChanged(sum)) return '';
  const { resource, requested, allocatable, before = requested, allocatableBefore = allocatable } = sum;
  const signed = (amount: number, noun: string) =>
    amount === 0 ? [] : `${amount > 0 ? '+' : '-'}${amountText(Math.abs(amount), resource)}${noun}`;
  const parts = [signed(requested - before, ''), signed(allocatable - allocatableBefore, ' allocatable')].flat();
  return `${parts.join(', ')} (was ${percent(load(before, allocatableBefore))})`;
}

function rowOf(sum: Capacity) {
  const { cluster, profile, pools, resource, requested, allocatable, lowerBound } = sum;
  const share = load(requested, allocatable);
  const filled = Math.min(Math.round(share * BAR_CELLS), share < 1 ? BAR_CELLS - 1 : BAR_CELLS);
  return {
    title: `${cluster} on ${profile}`,
    set: pools.join(),
    pools: listSome(pools, MOST_POOLS_NAMED),
    amounts: [
      resource,
      `${lowerBound ? '≥ ' : ''}${amountText(requested, resource)}`,
      amountText(allocatable, resource),
    ],
    bar: '█'.repeat(filled) + '░'.repeat(BAR_CELLS - filled),
    used: percent(share),
    change: changeOf(sum),
    level: share > 1 ? ('error' as const) : share >= TIGHT ? ('warning' as const) : undefined,
    share,
  };
}

/** A table for each cluster and profile. Where there are too many rows, those that changed and the fullest stay. */
function tablesOf({ capacity = [] }: Outcome) {
  const rows = capacity.map(rowOf);
  const ranked = rows.toSorted(
    (a, b) => Number(b.share > 1) - Number(a.share > 1) || Number(!a.change) - Number(!b.change) || b.share - a.share,
  );
  const kept = intersection(rows, ranked.slice(0, MOST_ROWS));
  const tables = [...groupBy(kept, ({ title }) => title)].map(([title, own]) => ({
    title,
    rows: own.map((one, index) => (own[index - 1]?.set === one.set ? { ...one, pools: '' } : one)),
    hasChange: own.some(({ change }) => change),
  }));
  const rest = rows.length - kept.length;
  return { tables, omitted: rest > 0 ? [`${rest} more rows of capacity are in the JSON report.`] : [] };
}

export function capacityLines(outcome: Outcome, paint: Paint): string[] {
  const { tables, omitted } = tablesOf(outcome);
  const blocks = tables.map(({ title, rows, hasChange }) => {
    const head = ['pools', 'resource', 'requested', 'allocatable', 'used', hasChange ? 'since the base' : ''];
    const cells = rows.map(({ pools, amounts, bar, used, change }) =>
      [pools, ...amounts, `${bar} ${used.padStart(4)}`, change].map(plainLine),
    );
    const widths = head.map((_, column) => Math.max(...[head, ...cells].map((own) => own[column]?.length ?? 0)));
    const isNumber = (column: number) => column === 2 || column === 3;
    const line = (own: string[]) =>
      `  ${own.map((cell, column) => cell[isNumber(column) ? 'padStart' : 'padEnd'](widths[column] ?? 0)).join('  ')}`.trimEnd();
    const body = cells.map((own, index) => {
      const level = rows[index]?.level;
      return level ? paint(line(own), LEVEL_STYLES[level]) : line(own);
    });
    return [paint(`Capacity of ${plainLine(title)}`, 'bold'), paint(line(head), 'dim'), ...body];
  });
  return [...blocks.flatMap((block, index) => (index > 0 ? ['', ...block] : block)), ...omitted];
}

export function capacityBlocks(outcome: Outcome): string[] {
  const { tables, omitted } = tablesOf(outcome);
  const blocks = tables.map(({ title, rows, hasChange }) => {
    const line = (cells: string[]) => row(hasChange ? cells : cells.slice(0, -1));
    const body = rows.map(({ pools, amounts, bar, used, change, level }) =>
      line([
        ...[pools, ...amounts].map(markdownText),
        `\`${bar}\` ${markdownText(used)}${level ? ` ${ICONS[level]}` : ''}`,
        change && `**${change.replace('<', '&lt;').replace(' (', '** (')}`,
      ]),
    );
    const head = line(['Pools', 'Resource', 'Requested', 'Allocatable', 'Used', 'Since the base']);
    const rule = line(['---', '---', '--:', '--:', '---', '---']);
    return [`### Capacity of ${markdownText(title)}`, '', head, rule, ...body].join('\n');
  });
  return [...blocks, ...omitted];
}
