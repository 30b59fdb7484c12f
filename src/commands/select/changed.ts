import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILES } from '../../config/resolve.ts';
import type { Note } from '../../model/api.ts';
import { profilesOfSource, type Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { isInside, isRemote, realPath } from '../../support/paths.ts';
import { trackedFiles } from '../../support/tools/git.ts';
import type { Base, MissingBase } from '../base/open.ts';
import type { PreviousVersions, Then } from '../base/previous.ts';
import { eachSource } from '../run/context.ts';
import { digestSource, withPrevious } from '../run/digest.ts';

const profileFilesOf = (profiles: Settings['profiles'], { cwd }: Settings) =>
  profiles.flatMap(({ files = [] }) => files).map((file) => path.resolve(cwd, file));

/**
 * The changed ones among the files that the settings were read from. The digests cannot tell: the base takes today's
 * rules, and borrows a config, profile or lock that it lacks.
 */
async function changedSettings({ root, changed, untracked }: Base, settings: Settings): Promise<Set<string>> {
  const { cwd, configFile, images, policyPaths, profiles } = settings;
  const configs = configFile ? [configFile] : CONFIG_FILES.map((name) => path.join(cwd, name));
  const all = [...configs, images.lockFile, ...policyPaths, ...profileFilesOf(profiles, settings)];
  const top = realPath(root);
  const inside = all.map(realPath).filter((file) => isInside(top, file));
  const tracked = await trackedFiles(top, inside);
  const edited = [...changed, ...(policyPaths.length > 0 ? untracked : [])].map(realPath);
  const holdsAny = (files: string[], place: string) => files.some((file) => isInside(place, file));
  // Git cannot vouch for a file that it ignores, or that lies outside the checkout.
  const differs = (place: string) => holdsAny(edited, place) || (existsSync(place) && !holdsAny(tracked, place));
  return new Set(all.filter((file) => differs(realPath(file))));
}

/** The sources whose digest is not that of their namesake at the base. Where that cannot be told, they count as changed. */
export async function changedSources(
  sources: Source[],
  base: Base | MissingBase,
  settings: Settings,
  versions: PreviousVersions,
): Promise<{ sources: Source[]; notes: Note[] }> {
  if (settings.images.built.length > 0) {
    return { sources, notes: [{ message: 'Any source may use an image that was just built, so all are checked.' }] };
  }
  if ('why' in base)
    return { sources, notes: [{ message: `${base.why}, so every source is checked. ${base.remedy}` }] };
  const changed = await changedSettings(base, settings);
  const profileFiles = profileFilesOf(settings.profiles, settings);
  if ([...changed].some((file) => !profileFiles.includes(file))) return { sources, notes: [] };

  // What a chart downloads is named in its files, so the download itself can wait until the chart is checked.
  // But opening stops at the first that is missing, and a stand-in behind it would go unread.
  const digester = (own: Settings) => {
    const ofCharts = own.standIns.every(({ use }) => isRemote(use)) ? { ...own, offline: true } : own;
    return async (today: Source, then?: Then) => {
      const source = then?.source ?? today;
      const digested = await digestSource(source, source.kind === 'chart' ? ofCharts : own);
      return withPrevious(digested, await versions.named(today, then)).digest.whole;
    };
  };
  const [digestNow, digestThen] = [digester(settings), digester(base.run.settings)];
  const namesakes = new Map(base.sources.map((old) => [old.name, old]));
  const isChanged = await eachSource(sources, {}, async (source) => {
    const earlier = namesakes.get(source.name);
    if (!earlier || !path.isAbsolute(source.path)) return true;
    if (profileFilesOf(profilesOfSource(source, settings), settings).some((file) => changed.has(file))) return true;
    const [now, then] = await Promise.all([digestNow(source), digestThen(source, { base, source: earlier })]);
    return now !== then;
  });
  return { sources: sources.filter((_, index) => isChanged[index]), notes: [] };
}
