import type { Finding, SourceStatus, Verdict } from '../model/api.ts';
import { groupBy } from '../support/data.ts';
import { countOf } from '../support/words.ts';
import { ICONS, inline } from './markdown-entry.ts';
import type { Outcome } from './types.ts';
import { compareVerdicts, countVerdicts, type Tone, toneOf, type VerdictRow, worstOf } from './verdicts.ts';

export const PASSED = '✅';
export const NOT_CHECKED = '🚫';

export const TONE_ICONS: Record<Tone, string> = { bad: ICONS.error, doubtful: ICONS.warning, good: PASSED };
const ICONS_WORST_FIRST = [NOT_CHECKED, ICONS.error, ICONS.warning, PASSED];

export interface Table {
  head: string;
  /** The worst first, so that a table cut short keeps what matters. */
  rows: string[];
}

const row = (cells: string[]) => `| ${cells.join(' | ')} |`;
const head = (titles: string[]) => `${row(titles.map(inline))}\n${row(titles.map(() => '---'))}`;

/** One source on one profile. The icon follows the findings, since those decide whether the run passes. */
function sourceCell(verdicts: Verdict[], findings: Finding[]): { icon: string; text: string } {
  const level = (['error', 'warning'] as const).find((one) => findings.some((finding) => finding.level === one));
  const troubles = countVerdicts(verdicts.filter((verdict) => toneOf(verdict) !== 'good'));
  if (troubles) return { icon: ICONS[level ?? 'warning'], text: troubles };
  if (!level) return { icon: PASSED, text: worstOf(verdicts) ?? 'no workloads' };
  return { icon: ICONS[level], text: countOf(findings.filter((finding) => finding.level === level).length, level) };
}

export function sourceTable({ sources, profiles, findings }: Outcome, workloads: VerdictRow[]): Table {
  const workloadsOf = groupBy(workloads, ({ source }) => source);
  const findingsOf = groupBy(findings, ({ source }) => source);
  const cellsOf = ({ name, checked }: SourceStatus) =>
    profiles.map((profile, column) => {
      if (!checked) return { icon: NOT_CHECKED, text: 'not checked' };
      const verdicts = workloadsOf.get(name)?.flatMap((workload) => workload.verdicts[column] ?? []);
      return sourceCell(verdicts ?? [], findingsOf.get(name)?.filter((one) => one.profile === profile) ?? []);
    });
  const rows = sources
    .map((source) => ({ name: source.name, cells: cellsOf(source) }))
    .map(({ name, cells }) => ({
      rank: Math.min(...cells.map(({ icon }) => ICONS_WORST_FIRST.indexOf(icon))),
      text: row([`**${inline(name)}**`, ...cells.map(({ icon, text }) => `${icon} ${text}`)]),
    }));
  return { head: head(['Source', ...profiles]), rows: rows.sort((a, b) => a.rank - b.rank).map(({ text }) => text) };
}

export function workloadTable({ profiles }: Outcome, workloads: VerdictRow[]): Table {
  const cell = (verdict?: Verdict) => (verdict ? `${TONE_ICONS[toneOf(verdict)]} ${verdict}` : '');
  const rows = workloads
    .toSorted((a, b) => compareVerdicts(a.verdicts, b.verdicts))
    .map(({ source, workload, verdicts }) => row([inline(workload), inline(source), ...verdicts.map(cell)]));
  return { head: head(['Workload', 'Source', ...profiles]), rows };
}
