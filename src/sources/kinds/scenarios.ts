import { existsSync } from 'node:fs';
import path from 'node:path';
import { uniq } from 'es-toolkit';
import type { Note } from '../../model/api.ts';
import type { ConfiguredSource, InlineValues, Installation, Settings } from '../../model/settings.ts';
import { baseNameOf, profilesOf } from '../../model/profile.ts';
import { profilesOfSource, type Scenario, type Source } from '../../model/release.ts';
import { statOf } from '../../support/disk.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';
import { isInside } from '../../support/paths.ts';
import { snapshotOf } from '../../support/snapshot.ts';
import { matchesPattern, suggest } from '../../support/words.ts';

/** A source before its name and scenarios are known. */
export type FoundSource = Pick<Source, 'kind' | 'path' | 'root' | 'declared'> & Partial<Pick<Source, 'name'>>;

type Recipe = Installation & Pick<Scenario, 'name'> & Partial<Pick<Scenario, 'ciFile' | 'optional'>>;

const NOTHING: Installation = { valueFiles: [], set: [], setString: [] };
const CI_SUFFIX = '-values.yaml';

function checkedNamespace(namespace: string): string {
  if (/^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/.test(namespace)) return namespace;
  throw new InputError(`"${namespace}" cannot be a namespace. Use up to 63 lower-case letters, digits and hyphens.`);
}

/** Values are read for each render, and a pipe would be empty from the second reading on. */
function refusePipe(file: string): void {
  const stats = statOf(file);
  if (!stats?.isFIFO() && !stats?.isSocket()) return;
  throw new InputError(`The values in ${file} come through a pipe, which can be read only once. Write them to a file.`);
}

function ciFilesOf(chart: string, { limits }: Settings): string[] {
  const [folder, disk] = [path.join(chart, 'ci'), snapshotOf(limits)];
  const entries = (disk.entry(folder) && orNothing(() => disk.list(folder))) ?? [];
  return entries.filter(({ name }) => name.endsWith(CI_SUFFIX)).map(({ name }) => path.join(folder, name));
}

export function hasOwnScenarios(chart: string, settings: Settings): boolean {
  return (
    ciFilesOf(chart, settings).length > 0 || settings.configuredSources.some((configured) => configured.path === chart)
  );
}

/** The config's entries for the folders that hold a source, the outermost first, and then those for the source. */
export function entriesFor(source: string, { configuredSources }: Settings): ConfiguredSource[] {
  const holds = (folder: string) =>
    path.isAbsolute(source) && isInside(folder, source) && !existsSync(path.join(folder, 'Chart.yaml'));
  return configuredSources
    .filter((entry) => entry.path === source || holds(entry.path))
    .sort((a, b) => a.path.length - b.path.length);
}

function overlaid(lower: Installation, upper: Installation): Installation {
  const raise = (inline: InlineValues) => ({ ...inline, filesBelow: inline.filesBelow + lower.valueFiles.length });
  return {
    valueFiles: [...lower.valueFiles, ...upper.valueFiles],
    inlineValues: [...(lower.inlineValues ?? []), ...(upper.inlineValues ?? []).map(raise)],
    set: [...lower.set, ...upper.set],
    setString: [...lower.setString, ...upper.setString],
    namespace: upper.namespace || lower.namespace,
    releaseName: upper.releaseName || lower.releaseName,
    appVersion: upper.appVersion || lower.appVersion,
    profiles: upper.profiles ?? lower.profiles,
  };
}

/** The profiles that the config gives to what lies at these paths. A later path wins. */
export function configuredProfiles(paths: string[], settings: Settings): string[] | undefined {
  return paths.flatMap((own) => entriesFor(own, settings)).reduce(overlaid, NOTHING).profiles;
}

export function givesValues({ valueFiles, inlineValues = [], set, setString }: Installation): boolean {
  return [valueFiles, inlineValues, set, setString].some(({ length }) => length > 0);
}

function recipesOf({ kind, path: source }: FoundSource, entries: ConfiguredSource[], settings: Settings): Recipe[] {
  const configured = entries.filter((entry) => entry.path === source).flatMap(({ scenarios }) => scenarios);
  if (configured.length > 0) return configured;
  const ciFiles = kind === 'chart' && path.isAbsolute(source) ? ciFilesOf(source, settings) : [];
  const ci = ciFiles.map((file) => ({ ...NOTHING, name: `ci/${path.basename(file)}`, ciFile: file }));
  return [{ ...NOTHING, name: 'default' }, ...ci];
}

function withoutSkipped(recipes: Recipe[], patterns: string[]): Recipe[] {
  const kept = recipes.filter(({ name }) => !patterns.some((pattern) => matchesPattern(pattern, name)));
  if (kept.length > 0) return kept;
  throw new InputError('skipScenarios leaves no scenario to check. Narrow it, or take the source out of the config.');
}

/** The config's scenarios for a source, else its defaults and its ci/ values; each with the options on top. */
export function scenariosOf(candidate: FoundSource, settings: Settings): Scenario[] {
  const files = new Files(candidate.root, settings);
  // A release brings its own values, so the config can only say where it is checked.
  if (candidate.declared) {
    const { profiles } = candidate.declared;
    return [{ ...NOTHING, name: 'default', namespace: 'default', releaseName: '', optional: false, profiles }];
  }
  const entries = entriesFor(candidate.path, settings);
  const shared = entries.reduce(overlaid, NOTHING);
  const recipes = withoutSkipped(
    recipesOf(candidate, entries, settings),
    entries.flatMap(({ skipScenarios }) => skipScenarios),
  );
  const hasCi = recipes.some(({ ciFile }) => ciFile);
  return recipes.map(({ name, ciFile, ...own }) => {
    const all = [shared, own, settings.helm].reduce(overlaid);
    if (ciFile) files.assertInside(ciFile);
    for (const file of all.valueFiles) {
      files.forNamed(file).assertInside(file);
      refusePipe(file);
    }
    return {
      ...all,
      name,
      namespace: checkedNamespace(all.namespace || 'default'),
      releaseName: all.releaseName || 'release-name',
      ciFile,
      optional: hasCi && !ciFile && !givesValues(all),
    };
  });
}

/** What the config seems to ask for a source, and does not get. */
export function scenarioNotes(source: Source, settings: Settings): Note[] {
  const entries = entriesFor(source.path, settings);
  const own = entries.filter((entry) => entry.path === source.path);
  if (own.length === 0 || source.declared) return [];
  const names = recipesOf(source, entries, settings).map(({ name }) => name);
  const idle = own
    .flatMap(({ skipScenarios }) => skipScenarios)
    .filter((pattern) => !names.some((name) => matchesPattern(pattern, name)));
  const covered = profilesOfSource(source, settings);
  const uncovered = profilesOf(entries.reduce(overlaid, NOTHING), settings).filter((one) => !covered.includes(one));
  const unnamed = uniq(uncovered.map(baseNameOf)).join(', ');
  return [
    ...idle.map((pattern) => `skipScenarios has ${pattern}, which matches no scenario. ${suggest(pattern, names)}`),
    ...(unnamed ? [`Not checked on ${unnamed}, which none of its scenarios names.`] : []),
  ].map((message) => ({ source: source.name, message }));
}
