import { existsSync } from 'node:fs';
import path from 'node:path';
import { differenceBy, uniqBy } from 'es-toolkit';
import type { Failure, Note } from '../model/api.ts';
import type { Source } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { isPackaged } from '../render/helm/load.ts';
import { peekAtMetadata } from '../render/helm/metadata.ts';
import { KUSTOMIZATION_FILES, kustomizationIn } from '../render/kustomize/kustomization.ts';
import { statOf } from '../support/disk.ts';
import { asInputError, InputError } from '../support/errors.ts';
import { Files } from '../support/files.ts';
import { displayPath, realPath, repositoryRoot } from '../support/paths.ts';
import type { EntryPoint } from './gitops/entry-objects.ts';
import { findReleases } from './gitops/find.ts';
import { chartAt } from './kinds/chart.ts';
import { type FoundSource, scenariosOf } from './kinds/scenarios.ts';
import { declaringAmong } from './search/declarations.ts';
import { search } from './search/select.ts';
import { type FoundPath, walk } from './search/walk.ts';

export interface Discovery {
  /** In a stable order. An arch table is a source with no scenarios. */
  sources: Source[];
  failures: Failure[];
  notes: Note[];
}

function nameOf(target: string, { cwd, configuredSources }: Settings): string {
  if (path.isAbsolute(target)) return displayPath(cwd, target);
  return configuredSources.find((source) => source.path === target)?.name ?? target;
}

/** What a path names; nothing for a folder to search. */
function identify(target: string, settings: Settings): FoundSource | undefined {
  const { cwd } = settings;
  if (!path.isAbsolute(target)) return { kind: target === '-' ? 'manifest' : 'chart', path: target, root: cwd };
  if (!existsSync(target)) throw new InputError(`${nameOf(target, settings)} does not exist. Check the path.`);
  const named = KUSTOMIZATION_FILES.includes(path.basename(target)) ? path.dirname(target) : target;
  const files = new Files(repositoryRoot(cwd, named), settings);
  files.assertInside(named);
  const { root } = files;
  const chart = chartAt(named, root) ?? (isPackaged(named) && files.isFile(named) ? named : undefined);
  if (chart) return { kind: 'chart', path: chart, root };
  if (kustomizationIn(named)) return { kind: 'kustomization', path: named, root };
  return statOf(named)?.isDirectory() ? undefined : { kind: 'manifest', path: named, root };
}

/** The releases that a file or a folder declares. They are followed from the top of the repository, as a cluster would. */
async function releasesAt(target: string, found: FoundPath[], files: Files, settings: Settings) {
  const shipped = (all: FoundPath[]) => all.filter(({ inTestOrDocs }) => !inTestOrDocs);
  const own = await declaringAmong(shipped(found), target, files, settings);
  if (own.length === 0) return undefined;
  const all = target === files.root ? [] : shipped(await walk(files.root, files, settings));
  const around = differenceBy(all, shipped(found), (one) => one.path);
  // A chart that is named is installed as the run says, whatever else deploys it.
  const isChart = found[0]?.kind === 'chart' && found[0].path === target && found.length === 1;
  const others = isChart ? [] : await declaringAmong(around, target, files, settings);
  const everything = uniqBy([...all, ...shipped(found)], (one) => one.path);
  const paths = new Set([...own, ...others].map((one) => one.path));
  const declaring = everything.filter((one) => paths.has(one.path));
  return findReleases(target, { found: everything, declaring }, files, settings);
}

async function candidatesAt(
  target: string,
  settings: Settings,
  { notes, failures }: Discovery,
): Promise<FoundSource[]> {
  const name = nameOf(target, settings);
  const named = identify(target, settings);
  if (named?.kind === 'chart' && peekAtMetadata(named.path, new Files(named.root, settings))?.isLibrary) {
    const message = `${name} is a library chart, which installs nothing. Name a chart that uses it.`;
    if (settings.paths.length === 1) throw new InputError(message);
    notes.push({ source: name, message });
    return [];
  }
  if (named?.path === '-') return [named];

  const start = named?.path ?? target;
  const files = new Files(named?.kind === 'chart' ? named.root : repositoryRoot(settings.cwd, start), settings);
  const found: FoundPath[] =
    named && named.kind !== 'kustomization'
      ? [{ kind: named.kind === 'chart' ? 'chart' : 'file', path: start, inTestOrDocs: false }]
      : await walk(start, files, settings);
  const releases = await releasesAt(start, found, files, settings);
  notes.push(...(releases?.notes ?? []));
  failures.push(...(releases?.failures ?? []));
  const sources = releases?.sources ?? [];
  const hasReleases = sources.length + (releases?.failures.length ?? 0) > 0;
  const isLoose = (own: EntryPoint) => !hasReleases || !releases?.accountsFor(own);
  if (named?.kind === 'chart') return [named, ...sources];
  if (named) {
    const kind = named.kind === 'manifest' ? 'file' : 'kustomization';
    return isLoose({ kind, path: start }) ? [named, ...sources] : sources;
  }

  const rest = search(start, found.filter(isLoose), files, settings);
  notes.push(...rest.notes);
  if (hasReleases || rest.candidates.length > 0) return [...rest.candidates, ...sources];
  const where = name === '.' ? 'this folder' : name;
  throw new InputError(`Found no chart, kustomization or manifest to check in ${where}. Name the path of one.`);
}

/** Turns the paths into sources. A path that yields none is a failure, and does not hold up the others. */
export async function discover(settings: Settings): Promise<Discovery> {
  const { cwd } = settings;
  const discovery: Discovery = { sources: [], failures: [], notes: [] };
  const attempt = async (target: string, step: () => unknown) => {
    try {
      await step();
    } catch (error) {
      const { message, location } = asInputError(error);
      discovery.failures.push({ source: nameOf(target, settings), message, location });
    }
  };

  const candidates = new Map<string, FoundSource>();
  const names = new Set<string | undefined>();
  for (const target of settings.paths) {
    await attempt(target, async () => {
      for (const candidate of await candidatesAt(target, settings, discovery)) {
        const { declared, name, path: where } = candidate;
        const identity = declared?.id ?? (path.isAbsolute(where) ? realPath(where) : where);
        if (candidates.has(identity)) continue;
        // Each path's releases are named apart, so two paths may give one name to two releases.
        const unique = name && (names.has(name) ? `${name} (${nameOf(target, settings)})` : name);
        names.add(unique);
        candidates.set(identity, { ...candidate, name: unique });
      }
    });
  }
  for (const candidate of candidates.values()) {
    const name = candidate.name ?? nameOf(candidate.path, settings);
    await attempt(candidate.path, () =>
      discovery.sources.push({ ...candidate, name, scenarios: scenariosOf(candidate, settings) }),
    );
  }
  for (const file of settings.archTables) {
    const root = repositoryRoot(cwd, file);
    discovery.sources.push({ kind: 'arch-table', name: nameOf(file, settings), path: file, root, scenarios: [] });
  }
  if (discovery.sources.length + discovery.failures.length === 0) {
    discovery.failures.push({ source: '.', message: 'There is nothing to check. Name a chart, manifest or folder.' });
  }
  return discovery;
}
