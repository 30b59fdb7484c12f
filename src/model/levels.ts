import type { Level } from './api.ts';

/** Worst first. */
export const LEVELS = ['error', 'warning', 'notice'] as const satisfies Level[];

export const FAIL_ON = [...LEVELS, 'never'] as const;

/** Negative when `a` is worse. */
export function compareLevels(a: Level, b: Level): number {
  return LEVELS.indexOf(a) - LEVELS.indexOf(b);
}

export function milder(a: Level, b: Level | undefined): Level {
  return b && compareLevels(a, b) < 0 ? b : a;
}

export function exitCodeOf(findings: { level: Level }[], failures: unknown[], failOn: Level | 'never'): 0 | 1 | 2 {
  if (failures.length > 0) return 2;
  return findings.some(({ level }) => failsRun(level, failOn)) ? 1 : 0;
}

export function failsRun(level: Level, failOn: Level | 'never'): boolean {
  return failOn !== 'never' && compareLevels(level, failOn) <= 0;
}
