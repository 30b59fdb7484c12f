import path from 'node:path';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { discover } from '../../sources/discover.ts';
import { InputError } from '../../support/errors.ts';
import { createScratch } from '../../support/scratch.ts';
import { createContext, type RunContext } from '../run/context.ts';
import { settingsAt } from './settings.ts';
import { type BaseTree, layOut, type Obstacle } from './tree.ts';

/** The repository as it was at a commit. */
export interface Base extends BaseTree {
  run: RunContext;
  /** What the run's paths hold there. Some may be gone today. */
  sources: Source[];
  remove: () => void;
}

/** A base that cannot be had. */
export interface MissingBase extends Obstacle {
  remove?: undefined;
}

export async function sourcesAt(settings: Settings): Promise<Source[]> {
  return settings.profiles.length > 0 ? (await discover(settings)).sources : [];
}

/** Whoever opens a base removes it afterwards. */
export async function openBase(ref: string, settings: Settings): Promise<Base | MissingBase> {
  const { folder, remove } = createScratch();
  try {
    const tree = await layOut(ref, folder, settings);
    if ('why' in tree) return (remove(), tree);
    const run = createContext(await settingsAt(tree, settings));
    return { ...tree, run, sources: await sourcesAt(run.settings), remove };
  } catch (error) {
    remove();
    if (!(error instanceof InputError)) throw error;
    const file = error.location ? path.basename(error.location.file) : 'configuration';
    return { why: `The base's ${file} cannot be used`, remedy: `At the base: ${error.message}` };
  }
}

/** A base that has none of the run's profiles is not checked, but its releases are still what is installed. */
export async function withSomeProfile(base: Base, { profiles }: Settings): Promise<Base> {
  if (base.run.settings.profiles.length > 0) return base;
  const settings = { ...base.run.settings, profiles };
  return { ...base, run: { ...base.run, settings }, sources: await sourcesAt(settings) };
}
