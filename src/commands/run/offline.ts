import { createImageResolver } from '../../images/resolver.ts';
import type { Context } from '../../model/analysis.ts';
import type { Settings } from '../../model/settings.ts';
import { createContext } from './context.ts';

/** A run that may fetch tools and dependencies, but looks up no image. Throws at once if the lock is malformed. */
export function createContextWithoutLookups(settings: Settings): Context {
  return { ...createContext(settings), resolveImage: createImageResolver({ ...settings, offline: true }) };
}
