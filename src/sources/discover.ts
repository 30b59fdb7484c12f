import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Failure, Note } from '../model/api.ts';
import type { Settings } from '../model/settings.ts';
import type { Candidate, Source } from '../model/source.ts';
import { isPackaged } from '../render/helm/assemble.ts';
import { isLibraryChart } from '../render/helm/checkout.ts';
import { KUSTOMIZATION_FILES, kustomizationIn } from '../render/kustomize/references.ts';
import { assertInside } from '../support/confine.ts';
import { InputError } from '../support/errors.ts';
import { displayPath, isInside, realPath, repositoryRoot } from '../support/paths.ts';
import { scenariosOf } from './kinds/scenarios.ts';

export interface Discovery {
  /** In a stable order. An arch table is a source with no scenarios. */
  sources: Source[];
  failures: Failure[];
  notes: Note[];
}

/** The files and folders of a chart that mean nothing without it. */
const PART_OF_CHART =
  /^(?:(?:templates|ci)(?:\/|$)|(?:Chart|requirements)\.(?:yaml|lock)$|values[^/]*\.(?:ya?ml|json)$)/;

const nameOf = (target: string, cwd: string) => (path.isAbsolute(target) ? displayPath(cwd, target) : target);

/** The chart that `target` is, or is a part of: editors and hooks name the file that changed. */
function chartAt(target: string, root: string): string | undefined {
  for (let folder = target; isInside(root, folder); folder = path.dirname(folder)) {
    const isChart = existsSync(path.join(folder, 'Chart.yaml'));
    if (isChart) return folder === target || PART_OF_CHART.test(displayPath(folder, target)) ? folder : undefined;
    if (folder === path.dirname(folder)) break;
  }
  return undefined;
}

/** What a path names; nothing for a folder to search. */
function identify(target: string, cwd: string): Candidate | undefined {
  if (!path.isAbsolute(target)) return { kind: target === '-' ? 'manifest' : 'chart', path: target, root: cwd };
  if (!existsSync(target)) throw new InputError(`${nameOf(target, cwd)} does not exist. Check the path.`);
  const named = KUSTOMIZATION_FILES.includes(path.basename(target)) ? path.dirname(target) : target;
  const root = repositoryRoot(cwd, named);
  assertInside(named, root, cwd);
  const chart = chartAt(named, root);
  if (chart) return { kind: 'chart', path: chart, root };
  if (kustomizationIn(named)) return { kind: 'kustomization', path: named, root };
  if (statSync(named).isDirectory()) return undefined;
  return { kind: isPackaged(named) ? 'chart' : 'manifest', path: named, root };
}

async function candidatesAt(target: string, settings: Settings, notes: Note[]): Promise<Candidate[]> {
  const name = nameOf(target, settings.cwd);
  const named = identify(target, settings.cwd);
  if (named?.kind === 'chart' && !isPackaged(named.path) && isLibraryChart(named.path, named.root, settings)) {
    const message = `${name} is a library chart, which installs nothing. Name a chart that uses it.`;
    if (settings.paths.length === 1) throw new InputError(message);
    notes.push({ source: name, message });
    return [];
  }
  if (named) return [named];

  const { search } = await import('./search/select.ts');
  const found = await search(target, repositoryRoot(settings.cwd, target), settings);
  notes.push(...found.notes);
  if (found.candidates.length > 0) return found.candidates;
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
      if (!(error instanceof InputError)) throw error;
      discovery.failures.push({ source: nameOf(target, cwd), message: error.message, location: error.location });
    }
  };

  const candidates = new Map<string, Candidate>();
  for (const target of settings.paths) {
    await attempt(target, async () => {
      for (const candidate of await candidatesAt(target, settings, discovery.notes)) {
        const identity = path.isAbsolute(candidate.path) ? realPath(candidate.path) : candidate.path;
        if (!candidates.has(identity)) candidates.set(identity, candidate);
      }
    });
  }
  for (const candidate of candidates.values()) {
    const name = nameOf(candidate.path, cwd);
    await attempt(candidate.path, () =>
      discovery.sources.push({ ...candidate, name, scenarios: scenariosOf(candidate, settings) }),
    );
  }
  for (const file of settings.archTables) {
    const root = repositoryRoot(cwd, file);
    discovery.sources.push({ kind: 'arch-table', name: nameOf(file, cwd), path: file, root, scenarios: [] });
  }
  if (discovery.sources.length + discovery.failures.length === 0) {
    discovery.failures.push({ source: '.', message: 'There is nothing to check. Name a chart, manifest or folder.' });
  }
  return discovery;
}
