import type { Level, Verdict } from '../model/api.ts';
import { type Tone, toneOf, worstOf } from '../model/verdicts.ts';
import { distinct, groupBy } from '../support/data.ts';
import { countOf } from '../support/words.ts';
import { podsLeftOut } from './coverage.ts';
import type { DetailedFinding, DetailedSource, Outcome } from './types.ts';
import { AS_DECLARED, countVerdicts, type VerdictRow } from './verdicts.ts';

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
  if (reported.some(({ level }) => level === 'error')) return { state: 'error', text };
  return {
    state: worstOf(verdicts) === 'unknown' && !counted('error') && !counted('warning') ? 'partial' : 'warning',
    text,
  };
}

/** The refused objects that hold no pod, and so have no verdict of their own. What only exploring renders is not installed. */
export function otherRefusals({ placements, findings, preexisting, ignored }: Outcome): DetailedFinding[] {
  const keyOf = ({ source, profile, object }: Pick<DetailedFinding, 'source' | 'profile' | 'object'>) =>
    JSON.stringify([source, profile, object?.kind, object?.namespace, object?.name]);
  const placed = new Set(placements.map(keyOf));
  const refusals = [...findings, ...preexisting, ...ignored].filter(
    (one) => one.rejects && !one.values && !placed.has(keyOf(one)),
  );
  return distinct(refusals, keyOf);
}

/** Gives a source's cells, one for each profile. */
export function sourceCells(outcome: Outcome, workloads: VerdictRow[]): (source: DetailedSource) => SourceCell[] {
  const finder = (findings: DetailedFinding[]) => {
    const bySource = groupBy(findings, ({ source }) => source);
    return (name: string, profile: string) => bySource.get(name)?.filter((one) => one.profile === profile) ?? [];
  };
  const reported = finder(outcome.findings);
  const old = finder(outcome.preexisting);
  const refused = finder(otherRefusals(outcome));
  const workloadsOf = groupBy(workloads, ({ source }) => source);
  return (source) =>
    outcome.profiles.map((profile, column) => {
      const { name, checked, gaps, profiles = outcome.profiles } = source;
      if (!profiles.includes(profile)) return { state: 'elsewhere', text: 'not for this profile' };
      if (!checked) return { state: 'unchecked', text: 'not checked' };
      const verdicts = [
        ...(workloadsOf.get(name)?.flatMap((workload) => workload.verdicts[column] ?? []) ?? []),
        ...refused(name, profile).map((): Verdict => 'rejected'),
      ];
      const cell = cellOf(verdicts, reported(name, profile), old(name, profile));
      if (cell.state === 'good' && workloadsOf.get(name)?.some(({ isDeclared }) => isDeclared))
        cell.text += ` ${AS_DECLARED}`;
      if (cell.state === 'good' && source.upgrade?.compared === false)
        return { state: 'partial', text: `${cell.text}, upgrade not compared` };
      if (cell.state !== 'good' || !gaps) return cell;
      const { length } = podsLeftOut(source);
      const gap = length > 0 ? `${countOf(length, 'pod')} not checked` : 'some values unknown';
      return { state: 'partial', text: [worstOf(verdicts) ?? [], gap].flat().join(', ') };
    });
}
