// All the sources of a repository, whether a run names them or not, each as a run without options would check it.
import { isDeepStrictEqual } from 'node:util';
import { difference, uniq, uniqBy } from 'es-toolkit';
import { chooseProfiles } from '../../config/choose-profiles.ts';
import type { Config } from '../../config/config.ts';
import { configAt } from '../../config/resolve.ts';
import type { Failure } from '../../model/api.ts';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { discover } from '../../sources/discover.ts';
import { givesValues, scenariosOf } from '../../sources/kinds/scenarios.ts';
import { kustomizeRoots } from '../../sources/search/kustomizations.ts';
import { walk } from '../../sources/search/walk.ts';
import { statOf } from '../../support/disk.ts';
import { orNothing } from '../../support/errors.ts';
import { Files } from '../../support/files.ts';

/** What the run itself has found, with its options. */
export interface Found {
  all: Source[];
  failures: Failure[];
}

export interface Known {
  source: Source;
  settings: Settings;
  /** A search of the repository would pass over it, so it counts only if no release deploys it. */
  isGuess?: boolean;
  /** A chart's defaults and ci/ files, which the config or a release may have put aside. */
  hasNoCluster?: boolean;
}

/** The config's profiles. Where it gives a source none, the run's are the best guess. */
async function withoutOptions(settings: Settings, config: Config | undefined): Promise<Settings> {
  const bare = { ...settings, helm: { valueFiles: [], set: [], setString: [] }, archTables: [] };
  if (!config) return bare;
  const { profiles, configuredSources } = await chooseProfiles({}, config, [], settings.cwd);
  const general = settings.profiles.filter(({ onlyWhereNamed }) => !onlyWhereNamed);
  if (config.profiles?.length || general.length === 0) return { ...bare, profiles, configuredSources };
  const named = profiles.map((profile) => ({ ...profile, onlyWhereNamed: true }));
  return { ...bare, configuredSources, profiles: uniqBy([...general, ...named], ({ name }) => name) };
}

/** Every chart and outermost kustomization, wherever it lies. */
async function foldersIn(root: string, settings: Settings): Promise<Known[]> {
  const files = new Files(root, settings);
  const found = await walk(root, files, settings);
  const pathsOf = (wanted: string) => found.filter(({ kind }) => kind === wanted).map(({ path }) => path);
  const known = (kind: string, path: string, own: Settings, more: Partial<Known>): Known[] => {
    const scenarios = orNothing(() => scenariosOf({ kind, path, root }, own));
    return scenarios
      ? [{ source: { kind, path, root, name: files.name(path), scenarios }, settings: own, ...more }]
      : [];
  };
  const profiles = settings.profiles.slice(0, 1).map((profile) => ({ ...profile, onlyWhereNamed: false }));
  const unconfigured = { ...settings, profiles, configuredSources: [] };
  const { roots } = kustomizeRoots(pathsOf('kustomization'), files);
  return [
    ...roots.flatMap((path) => known('kustomization', path, settings, { isGuess: true })),
    ...pathsOf('chart').flatMap((path) => [
      ...known('chart', path, settings, { isGuess: true }),
      ...known('chart', path, unconfigured, { hasNoCluster: true }),
    ]),
  ];
}

/** Whether the run's options leave the sources that it has found as they are without any. */
async function isPlain({ helm, cwd, paths, profiles }: Settings, config: Config | undefined): Promise<boolean> {
  if (givesValues(helm) || helm.namespace || helm.releaseName || helm.appVersion) return false;
  if (!config) return true;
  const own = await chooseProfiles({}, config, paths, cwd);
  return isDeepStrictEqual(own.profiles, profiles);
}

/** The failures are those of paths and declarations that cannot be read. */
export async function repositorySources(
  found: Found,
  run: Settings,
): Promise<{ sources: Known[]; failures: Failure[] }> {
  const config = run.configFile === undefined ? undefined : await configAt(run.configFile, run.cwd);
  const settings = await withoutOptions(run, config);
  const roots = uniq(found.all.map(({ root }) => root)).filter((root) => statOf(root)?.isDirectory());
  const searched = (await isPlain(run, config)) ? run.paths : [];
  const paths = difference(uniq([...settings.configuredSources.map(({ path }) => path), ...roots]), searched);
  const { sources, failures } = await discover({ ...settings, paths });
  const folders = await Promise.all(roots.map((root) => foldersIn(root, settings)));
  // The config's entry for a release's file gives it its profiles, and a search from the top would not.
  const placed = new Set(searched.length > 0 ? found.all.map(({ name }) => name) : []);
  return {
    sources: [
      ...found.all.map((source) => ({ source, settings: run })),
      ...sources.filter(({ name }) => !placed.has(name)).map((source) => ({ source, settings })),
      ...folders.flat(),
    ],
    failures: [...found.failures, ...failures],
  };
}
