import type { Level } from '../api.ts';

/** Worst first. */
export const LEVELS = ['error', 'warning', 'notice'] as const satisfies Level[];

/** Negative when `a` is worse. */
export function compareLevels(a: Level, b: Level): number {
  return LEVELS.indexOf(a) - LEVELS.indexOf(b);
}

export function milder(a: Level, b: Level | undefined): Level {
  return b && compareLevels(a, b) < 0 ? b : a;
}
