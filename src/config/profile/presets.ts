import type { Profile } from '../../model/profile.ts';
import { completeProfile } from './complete.ts';
import { readPreset } from './read.ts';

export { presetNames } from './catalog.ts';

/** Depends on the shipped files alone, so the build can store its result. */
export function resolvePreset(name: string): Profile {
  return completeProfile(readPreset(name));
}
