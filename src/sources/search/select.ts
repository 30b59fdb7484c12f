import path from 'node:path';
import type { Note } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import type { Candidate } from '../../model/source.ts';
import { isLibraryChart } from '../../render/helm/checkout.ts';
import { unique } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import { countOf } from '../../support/words.ts';
import { kustomizeRoots } from './kustomizations.ts';
import { classifyManifest, looksLikeManifest } from './manifests.ts';
import { scaffoldNote } from './scaffolds.ts';
import { withoutSubcharts } from './subcharts.ts';
import { type FoundPath, walk } from './walk.ts';

export interface Search {
  candidates: Candidate[];
  notes: Note[];
}

const pathsOf = (foundPaths: FoundPath[], kind: FoundPath['kind']) =>
  foundPaths.filter((foundPath) => foundPath.kind === kind).map((foundPath) => foundPath.path);

function selectCharts(foundPaths: FoundPath[], root: string, settings: Settings): Search {
  const installable = pathsOf(foundPaths, 'chart').filter((folder) => !isLibraryChart(folder, root, settings));
  const scaffolds = new Map(installable.map((folder) => [folder, scaffoldNote(folder, root, settings)]));
  const { kept, notes } = withoutSubcharts(
    installable.filter((folder) => !scaffolds.get(folder)),
    root,
    settings,
  );
  return {
    candidates: kept.map((folder) => ({ kind: 'chart', path: folder, root })),
    notes: [...[...scaffolds.values()].filter((note) => note !== undefined), ...notes],
  };
}

function selectManifests(foundPaths: FoundPath[], root: string, settings: Settings): Search {
  const { roots, loaded, notes } = kustomizeRoots(pathsOf(foundPaths, 'kustomization'), root, settings);
  const candidates = roots.map((folder): Candidate => ({ kind: 'kustomization', path: folder, root }));
  for (const file of pathsOf(foundPaths, 'file').filter((found) => !loaded.has(found))) {
    const verdict = classifyManifest(file, root, settings);
    if (verdict === true) candidates.push({ kind: 'manifest', path: file, root });
    else if (verdict) notes.push(verdict);
  }
  return { candidates, notes };
}

/** Counts what was found but is not checked. */
function countSkipped(skipped: FoundPath[], why: string, start: string, root: string, settings: Settings): Note[] {
  const sources = skipped.filter(({ kind, path: file }) => kind !== 'file' || looksLikeManifest(file, root, settings));
  const nouns = { chart: 'chart', kustomization: 'Kustomize folder', file: 'manifest' } as const;
  const counts = Object.entries(nouns).flatMap(([kind, noun]) => {
    const { length } = sources.filter((foundPath) => foundPath.kind === kind);
    return length > 0 ? [countOf(length, noun)] : [];
  });
  if (counts.length === 0) return [];
  const topOf = (file: string) => path.join(start, path.relative(start, file).split(path.sep)[0] ?? '');
  const places = unique(sources.map((foundPath) => displayPath(settings.cwd, topOf(foundPath.path))));
  const where = places.slice(0, 3).join(', ') + (places.length > 3 ? ', ...' : '');
  const what = [counts.slice(0, -1).join(', '), counts.at(-1)].filter(Boolean).join(' and ');
  return [{ message: `Skipped ${what} (${where}): ${why}. Name a path to check it.` }];
}

/** What to check under `start`: its charts; else its kustomizations and manifests; else the charts set aside. */
export async function search(start: string, root: string, settings: Settings): Promise<Search> {
  const foundPaths = await walk(start, root, settings);
  const shipped = foundPaths.filter(({ inTestOrDocs }) => !inTestOrDocs);
  const unreadable = pathsOf(shipped, 'unreadable').map((folder) => ({
    message: `Cannot search ${displayPath(settings.cwd, folder)}. Check its permissions.`,
  }));
  const conclude = ({ candidates, notes }: Search, skips: (foundPath: FoundPath) => boolean, why: string): Search => {
    const skipped = foundPaths.filter((foundPath) => foundPath.kind !== 'unreadable' && skips(foundPath));
    return { candidates, notes: [...unreadable, ...notes, ...countSkipped(skipped, why, start, root, settings)] };
  };

  const charts = selectCharts(shipped, root, settings);
  if (charts.candidates.length > 0) {
    const why = 'a search that finds charts checks only those, and none among tests, docs or examples';
    return conclude(charts, ({ kind, inTestOrDocs }) => inTestOrDocs || kind !== 'chart', why);
  }
  const manifests = selectManifests(shipped, root, settings);
  const lastResort = manifests.candidates.length > 0 ? undefined : selectCharts(foundPaths, root, settings);
  const why = 'a search passes over folders for tests, docs, examples and the like';
  if (!lastResort?.candidates.length) {
    return conclude(
      { ...manifests, notes: [...charts.notes, ...manifests.notes] },
      ({ inTestOrDocs }) => inTestOrDocs,
      why,
    );
  }
  const notes = [...manifests.notes, ...lastResort.notes];
  return conclude({ ...lastResort, notes }, ({ kind, inTestOrDocs }) => inTestOrDocs && kind !== 'chart', why);
}
