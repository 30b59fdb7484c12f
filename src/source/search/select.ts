import path from 'node:path';
import type { Note } from '../../api.ts';
import type { Settings } from '../../settings/types.ts';
import { unique } from '../../support/data.ts';
import { displayPath } from '../../support/paths.ts';
import { countOf } from '../../support/words.ts';
import { isLibraryChart } from '../chart/checkout.ts';
import type { Candidate } from '../types.ts';
import { kustomizeRoots } from './kustomizations.ts';
import { looksLikeManifest, vetManifest } from './manifests.ts';
import { scaffoldNote } from './scaffolds.ts';
import { withoutSubcharts } from './subcharts.ts';
import { type Sighting, walk } from './walk.ts';

export interface Search {
  candidates: Candidate[];
  notes: Note[];
}

const pathsOf = (sightings: Sighting[], kind: Sighting['kind']) =>
  sightings.filter((sighting) => sighting.kind === kind).map((sighting) => sighting.path);

function selectCharts(sightings: Sighting[], root: string, settings: Settings): Search {
  const installable = pathsOf(sightings, 'chart').filter((folder) => !isLibraryChart(folder, root, settings));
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

function selectManifests(sightings: Sighting[], root: string, settings: Settings): Search {
  const { roots, loaded, notes } = kustomizeRoots(pathsOf(sightings, 'kustomization'), root, settings);
  const candidates = roots.map((folder): Candidate => ({ kind: 'kustomization', path: folder, root }));
  for (const file of pathsOf(sightings, 'file').filter((found) => !loaded.has(found))) {
    const verdict = vetManifest(file, root, settings);
    if (verdict === true) candidates.push({ kind: 'manifest', path: file, root });
    else if (verdict) notes.push(verdict);
  }
  return { candidates, notes };
}

/** Counts what was found but is not checked. */
function countSkipped(skipped: Sighting[], why: string, start: string, root: string, settings: Settings): Note[] {
  const sources = skipped.filter(({ kind, path: file }) => kind !== 'file' || looksLikeManifest(file, root, settings));
  const nouns = { chart: 'chart', kustomization: 'Kustomize folder', file: 'manifest' } as const;
  const counts = Object.entries(nouns).flatMap(([kind, noun]) => {
    const { length } = sources.filter((sighting) => sighting.kind === kind);
    return length > 0 ? [countOf(length, noun)] : [];
  });
  if (counts.length === 0) return [];
  const topOf = (file: string) => path.join(start, path.relative(start, file).split(path.sep)[0] ?? '');
  const places = unique(sources.map((sighting) => displayPath(settings.cwd, topOf(sighting.path))));
  const where = places.slice(0, 3).join(', ') + (places.length > 3 ? ', ...' : '');
  const what = [counts.slice(0, -1).join(', '), counts.at(-1)].filter(Boolean).join(' and ');
  return [{ message: `Skipped ${what} (${where}): ${why}. Name a path to check it.` }];
}

/** What to check under `start`: its charts; else its kustomizations and manifests; else the charts set aside. */
export async function search(start: string, root: string, settings: Settings): Promise<Search> {
  const sightings = await walk(start, root, settings);
  const shipped = sightings.filter(({ aside }) => !aside);
  const unreadable = pathsOf(shipped, 'unreadable').map((folder) => ({
    message: `Cannot search ${displayPath(settings.cwd, folder)}. Check its permissions.`,
  }));
  const conclude = ({ candidates, notes }: Search, skips: (sighting: Sighting) => boolean, why: string): Search => {
    const skipped = sightings.filter((sighting) => sighting.kind !== 'unreadable' && skips(sighting));
    return { candidates, notes: [...unreadable, ...notes, ...countSkipped(skipped, why, start, root, settings)] };
  };

  const charts = selectCharts(shipped, root, settings);
  if (charts.candidates.length > 0) {
    const why = 'a search that finds charts checks only those, and none among tests, docs or examples';
    return conclude(charts, ({ kind, aside }) => aside || kind !== 'chart', why);
  }
  const manifests = selectManifests(shipped, root, settings);
  const lastResort = manifests.candidates.length > 0 ? undefined : selectCharts(sightings, root, settings);
  const why = 'a search passes over folders for tests, docs, examples and the like';
  if (!lastResort?.candidates.length) {
    return conclude({ ...manifests, notes: [...charts.notes, ...manifests.notes] }, ({ aside }) => aside, why);
  }
  const notes = [...manifests.notes, ...lastResort.notes];
  return conclude({ ...lastResort, notes }, ({ kind, aside }) => aside && kind !== 'chart', why);
}
