import { uniq } from 'es-toolkit';
import type { Placement, Verdict } from '../model/api.ts';
import { objectName } from '../model/object.ts';
import { type Tone, toneOf, WORST_FIRST, worstOf } from '../model/verdicts.ts';
import { groupBy, type NonEmpty } from '../support/data.ts';
import { listSome } from '../support/words.ts';
import type { Outcome } from './types.ts';

/** "1 unschedulable, 2 may-fail" */
export function countVerdicts(verdicts: Verdict[]): string {
  return WORST_FIRST.filter((verdict) => verdicts.includes(verdict))
    .map((verdict) => `${verdicts.filter((other) => other === verdict).length} ${verdict}`)
    .join(', ');
}

export const AS_DECLARED = '(images as declared)';

export interface VerdictRow {
  source: string;
  workload: string;
  /** One for each profile; absent where the workload is not rendered for it. */
  verdicts: (Verdict | undefined)[];
  /** They rest on platforms that the config only declares. */
  isDeclared: boolean;
}

/** A workload's scenarios share a row unless their verdicts differ. */
function rowsOfWorkload(placements: NonEmpty<Placement>, name: string, profiles: string[]): VerdictRow[] {
  const scenarios = [...groupBy(placements, ({ scenario }) => scenario)].map(([scenario, own]) => ({
    scenario,
    verdicts: profiles.map((profile) => worstOf(own.filter((p) => p.profile === profile).map((p) => p.verdict))),
  }));
  const alike = [...groupBy(scenarios, ({ verdicts }) => verdicts.join()).values()];
  const isDeclared = placements.some(({ declaredImages }) => declaredImages);
  return alike.map((group) => {
    const names = group.map(({ scenario }) => scenario);
    const workload = alike.length > 1 ? `${name} [${listSome(names, 2)}]` : name;
    return {
      source: placements[0].source,
      workload: isDeclared ? `${workload} ${AS_DECLARED}` : workload,
      verdicts: group[0].verdicts,
      isDeclared,
    };
  });
}

export function verdictRows({ placements, profiles }: Outcome): VerdictRow[] {
  const nameOf = ({ object, part }: Placement) => `${objectName(object)}${part ? ` (${part})` : ''}`;
  const namesakes = groupBy(placements, (placement) => JSON.stringify([placement.source, nameOf(placement)]));
  return [...namesakes.values()].flatMap((group) => {
    const byNamespace = groupBy(group, ({ object }) => object.namespace);
    return [...byNamespace].flatMap(([namespace, own]) =>
      rowsOfWorkload(own, `${nameOf(own[0])}${byNamespace.size > 1 ? ` in ${namespace}` : ''}`, profiles),
    );
  });
}

/** Orders by the worst verdict in each list. */
export function compareVerdicts(a: (Verdict | undefined)[], b: (Verdict | undefined)[]): number {
  const rank = (verdicts: (Verdict | undefined)[]) => WORST_FIRST.indexOf(worstOf(verdicts) ?? 'idle');
  return rank(a) - rank(b);
}

const FEW_ROWS = 6;
const MOST_ROWS = 40;

/** The report's mentions tell of these, and they ask for no edit to the workload. */
const isRoutine = (verdict: Verdict) =>
  toneOf(verdict) === 'good' || ['unverified', 'needs-scale-up'].includes(verdict);

/** All of a few rows. Of many, the troubled ones in their own order, and a sentence on the others. */
export function worstRows(rows: VerdictRow[]): { shown: VerdictRow[]; omitted?: string } {
  // The entry on unverified images says as much.
  if (rows.every(({ verdicts }) => verdicts.every((one) => one === 'unverified'))) return { shown: [] };
  if (rows.length <= FEW_ROWS) return { shown: rows };
  const troubled = rows.filter(
    ({ verdicts, isDeclared }) => isDeclared || verdicts.some((one) => one && !isRoutine(one)),
  );
  const kept = new Set(troubled.sort((a, b) => compareVerdicts(a.verdicts, b.verdicts)).slice(0, MOST_ROWS));
  const others = rows.filter((row) => !kept.has(row)).flatMap(({ verdicts }) => worstOf(verdicts) ?? []);
  const omitted = `${kept.size > 0 ? 'Other workloads' : 'Workloads'}: ${countVerdicts(others)}`;
  return { shown: rows.filter((row) => kept.has(row)), omitted: others.length > 0 ? omitted : undefined };
}

/** "Deployment web: fits → may-fail on arm64", the worst first. The source is named where there are several. */
export function describeVerdictChanges({ changes = [], sources }: Outcome): { text: string; tone: Tone }[] {
  const alike = groupBy(changes, ({ source, object, before, after }) =>
    JSON.stringify([source, object, before, after]),
  );
  return [...alike.values()]
    .sort(([a], [b]) => compareVerdicts([a.after], [b.after]))
    .map((group) => {
      const [{ source, object, before, after }] = group;
      const profiles = listSome(uniq(group.map(({ profile }) => profile)));
      const text = `${objectName(object)}: ${before ?? 'new'} → ${after ?? 'removed'} on ${profiles}`;
      return { text: sources.length > 1 ? `${text} (${source})` : text, tone: after ? toneOf(after) : 'good' };
    });
}
