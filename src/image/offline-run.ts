import { startRun } from '../run.ts';
import type { Settings } from '../settings/types.ts';
import type { Run } from '../types.ts';
import { createImageResolver } from './resolver.ts';

/** A run that may fetch tools and dependencies, but looks up no image. Throws at once if the lock is malformed. */
export function startRunWithoutLookups(settings: Settings): Run {
  return { ...startRun(settings), resolveImage: createImageResolver({ ...settings, offline: true }) };
}
