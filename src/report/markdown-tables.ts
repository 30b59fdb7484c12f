import type { Verdict } from '../model/api.ts';
import { AUDITED_FIELDS } from '../model/placement-fields.ts';
import { type Tone, toneOf } from '../model/verdicts.ts';
import { ICONS, inline } from './markdown-entry.ts';
import { otherRefusals, type SourceCell, sourceCells } from './source-cells.ts';
import type { Outcome } from './types.ts';
import { compareVerdicts, type VerdictRow } from './verdicts.ts';

export const PASSED = '✅';
export const NOT_CHECKED = '🚫';
export const IN_PART = '❔';
export const NOT_MEANT = '➖';

export const TONE_ICONS: Record<Tone, string> = { bad: ICONS.error, doubtful: ICONS.warning, good: PASSED };

/** The worst first. */
const STATES: Record<SourceCell['state'], { icon: string; words: string }> = {
  unchecked: { icon: NOT_CHECKED, words: 'not checked' },
  error: { icon: ICONS.error, words: 'with errors' },
  warning: { icon: ICONS.warning, words: 'with warnings' },
  partial: { icon: IN_PART, words: 'checked in part' },
  good: { icon: PASSED, words: 'passed' },
  elsewhere: { icon: NOT_MEANT, words: 'not for this profile' },
};

export interface Table {
  head: string;
  /** The worst first, so that a table cut short keeps what matters. */
  rows: string[];
}

export const row = (cells: string[]) => `| ${cells.join(' | ')} |`;
const head = (titles: string[]) => `${row(titles.map(inline))}\n${row(titles.map(() => '---'))}`;

interface SourceRow {
  name: string;
  cells: SourceCell[];
}

const sourceRow = ({ name, cells }: SourceRow) =>
  row([`**${inline(name)}**`, ...cells.map(({ state, text }) => `${STATES[state].icon} ${text}`)]);

/** One row for all the sources, which counts them by state. */
function totalRow(sources: SourceRow[], { profiles }: Outcome): string {
  const counts = (column: number) =>
    Object.entries(STATES).flatMap(([state, { icon, words }]) => {
      const { length } = sources.filter(({ cells }) => cells[column]?.state === state);
      return length > 0 ? `${icon} ${length} ${words}` : [];
    });
  return row([`All ${sources.length} sources`, ...profiles.map((_, column) => counts(column).join('<br>'))]);
}

/** More rows than this would push the findings out of sight. */
const MOST_ROWS_ON_TOP = 10;

/** Where there are many sources, `top` has their totals and the first with errors, and `all` lists every one. */
export function sourceTables(outcome: Outcome, workloads: VerdictRow[], isBrief: boolean): { top: Table; all?: Table } {
  const cellsOf = sourceCells(outcome, workloads);
  const rank = ({ cells }: SourceRow) => Math.min(...cells.map(({ state }) => Object.keys(STATES).indexOf(state)));
  const sources = outcome.sources
    .map((source) => ({ name: source.name, cells: cellsOf(source) }))
    .sort((a, b) => rank(a) - rank(b));
  const all = { head: head(['Source', ...outcome.profiles]), rows: sources.map(sourceRow) };
  if (sources.length <= (isBrief ? 1 : MOST_ROWS_ON_TOP)) return { top: all };
  const failing = sources.filter(({ cells }) => cells.some(({ state }) => state === 'error'));
  const rows = [totalRow(sources, outcome), ...failing.slice(0, MOST_ROWS_ON_TOP).map(sourceRow)];
  return { top: { ...all, rows }, all };
}

export function workloadTable(outcome: Outcome, workloads: VerdictRow[]): Table {
  const { profiles } = outcome;
  // A pod that would fit gets no tick where the install stops at another object.
  const refused = new Set(otherRefusals(outcome).map(({ source, profile }) => JSON.stringify([source, profile])));
  const cell = (source: string, verdict: Verdict | undefined, column: number) => {
    const isMoot = verdict && toneOf(verdict) === 'good' && refused.has(JSON.stringify([source, profiles[column]]));
    if (verdict === 'unknown') return `${IN_PART} ${verdict}`;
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
export function valueTable({ coverage }: Outcome): Table {
  const names = (values: string[]) => (values.length > 0 ? inline(values.join(', ')) : NOT_MEANT);
  const rows = coverage.flatMap(({ file, placementValues }) =>
    placementValues ? row([inline(file), ...AUDITED_FIELDS.map((field) => names(placementValues[field]))]) : [],
  );
  return { head: head(['Template', ...AUDITED_FIELDS]), rows };
}
