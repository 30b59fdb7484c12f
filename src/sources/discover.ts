import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Failure, Note } from '../model/api.ts';
import type { Settings } from '../model/settings.ts';
import type { Source } from '../model/release.ts';
import { peekAtMetadata } from '../render/helm/metadata.ts';
import { KUSTOMIZATION_FILES } from '../render/kustomize/kustomization.ts';
import { InputError } from '../support/errors.ts';
import { Files } from '../support/files.ts';
import { displayPath, realPath, repositoryRoot } from '../support/paths.ts';
import type { FoundSource } from './kinds/kind.ts';
import { scenariosOf } from './kinds/scenarios.ts';
import { SOURCE_KINDS } from './open.ts';

export interface Discovery {
  /** In a stable order. An arch table is a source with no scenarios. */
  sources: Source[];
  failures: Failure[];
  notes: Note[];
}

const nameOf = (target: string, cwd: string) => (path.isAbsolute(target) ? displayPath(cwd, target) : target);

/** What a path names; nothing for a folder to search. */
function identify(target: string, settings: Settings): FoundSource | undefined {
  const { cwd } = settings;
  if (!path.isAbsolute(target)) return { kind: target === '-' ? 'manifest' : 'chart', path: target, root: cwd };
  if (!existsSync(target)) throw new InputError(`${nameOf(target, cwd)} does not exist. Check the path.`);
  const named = KUSTOMIZATION_FILES.includes(path.basename(target)) ? path.dirname(target) : target;
  const files = new Files(repositoryRoot(cwd, named), settings);
  files.assertInside(named);
  for (const kind of SOURCE_KINDS) {
    const found = kind.identify?.(named, files);
    if (found) return { kind: kind.name, path: found, root: files.root };
  }
  return undefined;
}

async function candidatesAt(target: string, settings: Settings, notes: Note[]): Promise<FoundSource[]> {
  const name = nameOf(target, settings.cwd);
  const named = identify(target, settings);
  if (named?.kind === 'chart' && peekAtMetadata(named.path, new Files(named.root, settings))?.isLibrary) {
    const message = `${name} is a library chart, which installs nothing. Name a chart that uses it.`;
    if (settings.paths.length === 1) throw new InputError(message);
    notes.push({ source: name, message });
    return [];
  }
  if (named) return [named];

  const { search } = await import('./search/select.ts');
  const found = await search(target, new Files(repositoryRoot(settings.cwd, target), settings), settings);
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

  const candidates = new Map<string, FoundSource>();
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
