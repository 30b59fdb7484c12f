import type { Level, SourceStatus, Verdict } from '../model/api.ts';
import { distinct, groupBy } from '../support/data.ts';
import { countOf } from '../support/words.ts';
import type { DetailedFinding, Outcome } from './types.ts';
import { AS_DECLARED, countVerdicts, type Tone, toneOf, type VerdictRow, worstOf } from './verdicts.ts';

/** One source on one profile. The state follows what is reported, since that decides whether the run passes. */
export interface SourceCell {
  state: 'unchecked' | 'error' | 'warning' | 'partial' | 'good' | 'elsewhere';
  /** The worst fact about it. */
  text: string;
}

function cellOf(verdicts: Verdict[], reported: DetailedFinding[], old: DetailedFinding[]): SourceCell {
  const ofTone = (tone: Tone) => countVerdicts(verdicts.filter((verdict) => toneOf(verdict) === tone));
  const counted = (level: Level) => {
    const [now = 0, before = 0] = [reported, old].map((list) => list.filter((one) => one.level === level).length);
    if (now > 0) return countOf(now, level);
    return before > 0 ? `${countOf(before, level)} already in the base` : '';
  };
  const refusedOrStuck = ofTone('bad') && countVerdicts(verdicts.filter((verdict) => toneOf(verdict) !== 'good'));
  const text = refusedOrStuck || counted('error') || ofTone('doubtful') || counted('warning');
  if (!text) return { state: 'good', text: worstOf(verdicts) ?? 'no workloads' };
  return { state: reported.some(({ level }) => level === 'error') ? 'error' : 'warning', text };
}

/** The refused objects that hold no pod, and so have no verdict of their own. */
export function otherRefusals({ placements, findings, preexisting, ignored }: Outcome): DetailedFinding[] {
  const keyOf = ({ source, profile, object }: Pick<DetailedFinding, 'source' | 'profile' | 'object'>) =>
    JSON.stringify([source, profile, object?.kind, object?.namespace, object?.name]);
  const placed = new Set(placements.map(keyOf));
  const refusals = [...findings, ...preexisting, ...ignored].filter((one) => one.rejects && !placed.has(keyOf(one)));
  return distinct(refusals, keyOf);
}

/** Gives a source's cells, one for each profile. */
export function sourceCells(outcome: Outcome, workloads: VerdictRow[]): (source: SourceStatus) => SourceCell[] {
  const finder = (findings: DetailedFinding[]) => {
    const bySource = groupBy(findings, ({ source }) => source);
    return (name: string, profile: string) => bySource.get(name)?.filter((one) => one.profile === profile) ?? [];
  };
  const reported = finder(outcome.findings);
  const old = finder(outcome.preexisting);
  const refused = finder(otherRefusals(outcome));
  const workloadsOf = groupBy(workloads, ({ source }) => source);
  return ({ name, checked, profiles = outcome.profiles }) =>
    outcome.profiles.map((profile, column) => {
      if (!profiles.includes(profile)) return { state: 'elsewhere', text: 'not for this profile' };
      if (!checked) return { state: 'unchecked', text: 'not checked' };
      const verdicts = [
        ...(workloadsOf.get(name)?.flatMap((workload) => workload.verdicts[column] ?? []) ?? []),
        ...refused(name, profile).map((): Verdict => 'rejected'),
      ];
      const cell = cellOf(verdicts, reported(name, profile), old(name, profile));
      if (cell.state === 'good' && workloadsOf.get(name)?.some(({ isDeclared }) => isDeclared))
        cell.text += ` ${AS_DECLARED}`;
      const leftOut = outcome.leftOut[name]?.length ?? 0;
      if (cell.state !== 'good' || leftOut === 0) return cell;
      return {
        state: 'partial',
        text: [worstOf(verdicts) ?? [], `${countOf(leftOut, 'pod')} not checked`].flat().join(', '),
      };
    });
}
