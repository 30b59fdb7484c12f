import path from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import type { CheckOptions, Note } from '../model/api.ts';
import type { Profile } from '../model/profile.ts';
import type { ConfiguredSource, Installation } from '../model/settings.ts';
import { InputError } from '../support/errors.ts';
import { isInside } from '../support/paths.ts';
import { suggest } from '../support/words.ts';
import type { Config } from './config.ts';
import { isPreset, presetNames } from './profile/catalog.ts';
import { loadProfiles, type ProfileChoice } from './profile-files/load.ts';
import { survivalNotes } from './profile/survive.ts';

const CHOOSE_A_PROFILE: Note = {
  message:
    'No profile was chosen, so multi-arch was used. Choose one with --profile; `arch-lint profile list` shows the presets.',
};

const given = <Item>(list: Item[] | undefined) => (list?.length ? list : undefined);
const isLoadable = (reference: string) => isPreset(reference) || path.isAbsolute(reference);

/** With several versions, each profile is there once for each. */
async function atVersions(choice: ProfileChoice, versions: string[]): Promise<Profile[]> {
  const loading = (given(versions) ?? [undefined]).map((kubeVersion) => loadProfiles({ ...choice, kubeVersion }));
  const sets = uniqBy(await Promise.all(loading), ([first]) => first?.kubernetesVersion);
  if (sets.length === 1) return sets.flat();
  return (sets[0] ?? [])
    .flatMap((_, index) => sets.flatMap((set) => set[index] ?? []))
    .map((profile) => ({ ...profile, name: `${profile.name}@${profile.kubernetesVersion}`, baseName: profile.name }));
}

/** The name of each preset and file. */
async function namesOf(references: string[], cwd: string): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const reference of uniq(references)) {
    const [profile] = await loadProfiles({ profiles: [reference], arches: [], taints: [], cwd });
    if (profile) names.set(reference, profile.name);
  }
  return names;
}

/** Whether the config says for each of these paths which profiles it is checked on. */
function arePlaced(paths: string[], sources: ConfiguredSource[]): boolean {
  const places = ({ path: listed, profiles, scenarios }: ConfiguredSource, target: string) =>
    listed === target
      ? !!profiles || (scenarios.length > 0 && scenarios.every((scenario) => scenario.profiles))
      : !!profiles && isInside(listed, target);
  return paths.length > 0 && paths.every((target) => sources.some((source) => places(source, target)));
}

/**
 * The run's profiles, and the config's sources with their `profiles` as names. What the options name is all there is.
 * Otherwise a profile that only a source or a scenario names joins the run, for that source or scenario alone.
 */
export async function chooseProfiles(options: CheckOptions, config: Partial<Config>, paths: string[], cwd: string) {
  const { arches = [], taints = [] } = options;
  const { profileMentions: mentions = [], sources = [] } = config;
  const fromOptions = given(options.profiles) ?? (arches.length + taints.length > 0 ? [] : undefined);
  const chosen = fromOptions ?? given(config.profiles) ?? (arePlaced(paths, sources) ? [] : undefined);
  const general = chosen ?? ['multi-arch'];

  const mentioned = mentions.map(({ reference }) => reference).filter(isLoadable);
  const names = await namesOf(mentions.length > 0 ? [...general, ...(config.profiles ?? []), ...mentioned] : [], cwd);
  const known = uniq([...names.values(), ...presetNames(), 'custom']);
  for (const { reference, location } of mentions) {
    if (names.has(reference) || known.includes(reference)) continue;
    const remedy = suggest(reference, known.slice(0, -1));
    throw new InputError(`There is no profile, preset or file named "${reference}". ${remedy}`, location);
  }

  // A file of the run may bear the name of a preset.
  const generalNames = general.map((reference) => names.get(reference));
  const further = fromOptions ? [] : mentioned.filter((reference) => !generalNames.includes(reference));
  const versions = [given([options.kubeVersion ?? []].flat()) ?? config.kubeVersion ?? []].flat();
  const profiles = await atVersions({ profiles: [...general, ...further], arches, taints, cwd }, versions);
  const isFurther = ({ name, baseName = name }: Profile) => further.length > 0 && !generalNames.includes(baseName);

  const named = <Own extends Installation>(own: Own): Own => ({
    ...own,
    profiles: own.profiles?.map((reference) => names.get(reference) ?? reference),
  });
  return {
    profiles: profiles.map((profile) => (isFurther(profile) ? { ...profile, onlyWhereNamed: true } : profile)),
    configuredSources: sources.map((source) => ({ ...named(source), scenarios: source.scenarios.map(named) })),
    notes: [...(chosen ? [] : [CHOOSE_A_PROFILE]), ...profiles.flatMap(survivalNotes)],
  };
}
