import type { Verdict } from './api.ts';

export const WORST_FIRST: readonly Verdict[] = [
  'rejected',
  'unschedulable',
  'cannot-start',
  'may-fail',
  'unknown',
  'unverified',
  'needs-scale-up',
  'fits',
  'idle',
];

export type Tone = 'bad' | 'doubtful' | 'good';

export function toneOf(verdict: Verdict): Tone {
  if (verdict === 'fits' || verdict === 'idle') return 'good';
  return ['unknown', 'unverified', 'needs-scale-up'].includes(verdict) ? 'doubtful' : 'bad';
}

export function worstOf(verdicts: (Verdict | undefined)[]): Verdict | undefined {
  return WORST_FIRST.find((verdict) => verdicts.includes(verdict));
}
