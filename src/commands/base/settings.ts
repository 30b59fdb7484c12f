// Which settings are the base's own, and which it borrows from today.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { pick, uniq } from 'es-toolkit';
import type { Locate } from '../../config/config-reader.ts';
import { isPreset } from '../../config/profile/catalog.ts';
import { resolveSettings } from '../../config/resolve.ts';
import type { Note } from '../../model/api.ts';
import type { Installation, Settings } from '../../model/settings.ts';
import { displayPath, isInside, isRemote, realPath } from '../../support/paths.ts';
import { trackedFiles } from '../../support/tools/git.ts';
import { atBase, type BaseTree, sameFileIn } from './tree.ts';

/** The base's copy of a file. One that the base lacks, such as a generated one or a first config, is the checkout's. */
function locatorFor(base: BaseTree): Locate {
  return (file) => {
    if (!isInside(base.tree, file)) return atBase(base, file) ?? file;
    return existsSync(file) ? file : (sameFileIn(file, base.tree, base.root) ?? file);
  };
}

/** What the run's options mean at the base. Throws an InputError if they cannot be used there. */
async function ownSettings(base: BaseTree, { cwd, options }: Settings): Promise<Settings> {
  const profiles = options.profiles?.map((name) =>
    isPreset(name) ? name : (atBase(base, path.resolve(cwd, name)) ?? name),
  );
  const own = await resolveSettings({ ...options, profiles }, locatorFor(base));
  const baseCwd = path.join(base.tree, path.relative(base.root, cwd));
  const asItWas = <Values extends Installation>(values: Values): Values => ({
    ...values,
    valueFiles: values.valueFiles.filter((file) => !base.changed.includes(file)),
    inlineValues: values.inlineValues?.map((inline) => ({
      ...inline,
      file: displayPath(baseCwd, path.resolve(cwd, inline.file)),
    })),
  });
  return {
    ...own,
    cwd: baseCwd,
    exclude: { ...own.exclude, root: atBase(base, own.exclude.root) ?? own.exclude.root },
    helm: asItWas(own.helm),
    configuredSources: own.configuredSources.map((source) => ({
      ...asItWas(source),
      scenarios: source.scenarios.map(asItWas),
    })),
  };
}

/** How facts are judged. These alone are today's on both sides, so that a stricter rule does not make old code fail. */
const JUDGEMENT = ['policies', 'rules', 'levels', 'tests', 'ignores', 'explore'] as const;

/** Starts from the base's own settings, so whatever feeds a verdict is the base's without being listed here. */
export async function settingsAt(base: BaseTree, settings: Settings): Promise<Settings> {
  const own = await ownSettings(base, settings);
  // A chart in a registry is as old as its address, unless the config names it.
  const oldPathOf = (target: string) => {
    if (!isRemote(target)) return atBase(base, target) ?? [];
    const name = settings.configuredSources.find((source) => source.path === target)?.name ?? target;
    return (
      own.configuredSources.find((source) => source.name === name)?.path ?? own.paths.filter((old) => old === target)
    );
  };
  return {
    ...own,
    ...pick(settings, [...JUDGEMENT, 'limits']),
    paths: settings.paths.flatMap(oldPathOf),
    archTables: settings.archTables.flatMap(oldPathOf),
    profiles: own.profiles.filter(({ name }) => settings.profiles.some((profile) => profile.name === name)),
    onProgress: undefined,
  };
}

/**
 * The profiles with a file that git does not track. The base borrows today's, so it would seem to have had all that a
 * change to that file brings.
 */
export async function untrackedProfiles(root: string, { profiles, cwd }: Settings) {
  const top = realPath(root);
  const whole = (file: string) => realPath(path.resolve(cwd, file));
  const files = uniq(profiles.flatMap((profile) => profile.files ?? []));
  const inside = files.map(whole).filter((file) => isInside(top, file));
  const tracked = inside.length > 0 ? await trackedFiles(top, inside) : [];
  const untracked = files.filter((file) => !tracked.includes(whole(file)));
  const usersOf = (file: string) => profiles.filter((profile) => profile.files?.includes(file)).map(({ name }) => name);
  const notes = untracked.map((file): Note => {
    const effect = `every finding on ${usersOf(file).join(', ')} is reported`;
    return {
      message: `Git does not track this profile, so it cannot be the base's, and ${effect}. Commit it, or name the file that it is imported from.`,
      location: { file },
    };
  });
  return { names: untracked.flatMap(usersOf), notes };
}
