import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { memoize, partition, uniq } from 'es-toolkit';
import type { Note } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { peekAtContents } from '../../render/helm/contents.ts';
import { checkoutReader, type Dependency, localPathOf, peekAtMetadata } from '../../render/helm/metadata.ts';
import { kustomizationIn } from '../../render/kustomize/kustomization.ts';
import { once, valueAt } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { countOf } from '../../support/words.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { type FoundSource, hasOwnScenarios } from '../kinds/scenarios.ts';
import { reachedFrom, tops } from './graph.ts';
import { inflatingRoots, kustomizeRoots, loadsOf } from './kustomizations.ts';
import { classifyManifest, looksLikeManifest } from './manifests.ts';
import { notCheckedNote, scaffoldNote } from './placeholders.ts';
import type { FoundPath } from './walk.ts';

/** Whether the parent's defaults are sure to render the dependency, from its own folder rather than a copy. */
function isRenderedBy(parent: string, { name, condition, tags }: Dependency, files: Files) {
  try {
    const charts = path.join(parent, 'charts');
    const copies = existsSync(charts) ? readdirSync(charts) : [];
    if (tags.length > 0 || copies.some((copy) => copy === name || copy.startsWith(`${name}-`))) return false;
    if (!condition) return true;
    const values = parseYaml(checkoutReader(parent, files)('values.yaml')?.text ?? '');
    return valueAt(values, condition.split(',')[0]?.trim().split('.') ?? []) === true;
  } catch {
    return false;
  }
}

/**
 * Leaves out the charts that another one renders as its file:// dependency, unless they have scenarios
 * of their own.
 */
function withoutSubcharts(folders: string[], files: Files, settings: Settings) {
  const subchartsOf = memoize((parent: string) =>
    (peekAtMetadata(parent, files)?.dependencies ?? []).flatMap((dependency) => {
      const local = localPathOf(dependency);
      const isRendered = local !== undefined && isRenderedBy(parent, dependency, files);
      return isRendered ? [path.resolve(parent, local)] : [];
    }),
  );
  const uppermost = new Set(tops(folders, subchartsOf));
  const isKept = (folder: string) => uppermost.has(folder) || hasOwnScenarios(folder, settings);
  const notes = folders
    .filter((folder) => !isKept(folder))
    .map((folder): Note => {
      const source = files.name(folder);
      return { source, message: `${source} is checked as a subchart of the charts that depend on it.` };
    });
  return { kept: folders.filter(isKept), notes };
}

export interface Search {
  candidates: FoundSource[];
  notes: Note[];
}

const pathsOf = (foundPaths: FoundPath[], kind: FoundPath['kind']) =>
  foundPaths.filter((foundPath) => foundPath.kind === kind).map((foundPath) => foundPath.path);

function selectCharts(foundPaths: FoundPath[], files: Files, settings: Settings): Search {
  const installable = pathsOf(foundPaths, 'chart').filter((folder) => !peekAtMetadata(folder, files)?.isLibrary);
  const scaffolds = new Map(installable.map((folder) => [folder, scaffoldNote(folder, files)]));
  const finished = installable.filter((folder) => !scaffolds.get(folder));
  const { kept, notes } = withoutSubcharts(finished, files, settings);
  return {
    candidates: kept.map((folder) => ({ kind: 'chart', path: folder, root: files.root })),
    notes: [...[...scaffolds.values()].filter((note) => note !== undefined), ...notes],
  };
}

/** Whether a script beside it names the file, as does a post-renderer that saves Helm's output for Kustomize. */
function isWrittenByScript(file: string, files: Files): boolean {
  const folder = path.dirname(file);
  const scripts = (orNothing(() => files.list(folder)) ?? []).filter(({ name }) => /^[^.]+$|\.(?:ba)?sh$/.test(name));
  const texts = scripts.map(({ name }) => orNothing(() => files.text(path.join(folder, name))));
  return texts.some((text) => text?.startsWith('#!') && text.includes(path.basename(file)));
}

/** A note if a kustomization reads a file that is kept out of git, and written to deploy. */
function awaitsFile(root: string, files: Files): Note | undefined {
  const loaded = reachedFrom([root], (folder) => (kustomizationIn(folder) ? loadsOf(folder, files).files : []));
  const isWrittenLater = (file: string) => file.endsWith('.env') || isWrittenByScript(file, files);
  const absent = [...loaded].find((file) => !files.entry(file) && isWrittenLater(file));
  if (absent === undefined) return undefined;
  return notCheckedNote(files.name(root), `It reads ${files.name(absent)}, which is not there. Write that first.`);
}

function selectManifests(foundPaths: FoundPath[], files: Files, isBesideChart: boolean): Search {
  const { roots, loaded, notes } = kustomizeRoots(pathsOf(foundPaths, 'kustomization'), files);
  const candidates: FoundSource[] = [];
  for (const folder of roots) {
    const note = isBesideChart && awaitsFile(folder, files);
    if (note) notes.push(note);
    else candidates.push({ kind: 'kustomization', path: folder, root: files.root });
  }
  for (const file of pathsOf(foundPaths, 'file').filter((found) => !loaded.has(found))) {
    const verdict = classifyManifest(file, files, isBesideChart);
    if (verdict === true) candidates.push({ kind: 'manifest', path: file, root: files.root });
    else if (verdict) notes.push(verdict);
  }
  return { candidates, notes };
}

/** Counts what was found but is not checked. */
function countSkipped(skipped: FoundPath[], start: string, files: Files): Note[] {
  const sources = skipped.filter(({ kind, path: file }) => kind !== 'file' || looksLikeManifest(file, files));
  const nouns = { chart: 'chart', kustomization: 'Kustomize folder', file: 'manifest' } as const;
  const counts = Object.entries(nouns).flatMap(([kind, noun]) => {
    const { length } = sources.filter((foundPath) => foundPath.kind === kind);
    return length > 0 ? [countOf(length, noun)] : [];
  });
  if (counts.length === 0) return [];
  const topOf = (file: string) => path.join(start, path.relative(start, file).split(path.sep)[0] ?? '');
  const places = uniq(sources.map((foundPath) => files.name(topOf(foundPath.path))));
  const where = places.slice(0, 3).join(', ') + (places.length > 3 ? ', ...' : '');
  const what = [counts.slice(0, -1).join(', '), counts.at(-1)].filter(Boolean).join(' and ');
  const why = 'a search passes over folders for tests, docs, examples and the like';
  return [{ message: `Skipped ${what} (${where}): ${why}. Name a path to check it.` }];
}

/** Whether it lies in Kubebuilder's config/, whose image only `make deploy` fills in, or in another project's files. */
function isScaffolding(where: string, start: string, files: Files): boolean {
  if (where === start) return false;
  const [parent, name] = [path.dirname(where), path.basename(where)];
  if (name === 'third_party' || (name === 'config' && files.isFile(path.join(parent, 'PROJECT')))) return true;
  return isScaffolding(parent, start, files);
}

/** The real paths of the files that the charts install. A link may bring one in from outside a chart's folder. */
function installedBy(charts: FoundSource[], files: Files): string[] {
  return charts.flatMap(({ path: folder }) => {
    const names = [...peekAtContents(folder, files).keys()].filter((name) => /^(?:templates|crds)\//.test(name));
    return names.map((name) => files.realPath(path.join(folder, name)));
  });
}

/** What to check under `start`: its charts, kustomizations and manifests; else the charts among its tests and docs. */
export function search(start: string, all: FoundPath[], files: Files, settings: Settings): Search {
  const isShipped = ({ inTestOrDocs }: FoundPath) => !inTestOrDocs;
  const inflating = inflatingRoots(pathsOf(all.filter(isShipped), 'kustomization'), files);
  const found = all.filter(({ kind, path: where }) => kind !== 'part' && !inflating.charts.has(where));
  const charts = selectCharts(found.filter(isShipped), files, settings);
  const hasChart = charts.candidates.length > 0;

  // Where there is a chart, that is what such a project ships.
  const yieldsToChart = ({ kind, path: where }: FoundPath) =>
    hasChart && kind !== 'chart' && !inflating.roots.includes(where) && isScaffolding(where, start, files);
  const [shipped, aside] = partition(found, (own) => isShipped(own) && !yieldsToChart(own));
  const inCharts = once(() => new Set(installedBy(charts.candidates, files)));
  const loose = shipped.filter(({ kind, path: file }) => kind !== 'file' || !inCharts().has(files.realPath(file)));
  const manifests = selectManifests(loose, files, hasChart);
  const candidates = [...charts.candidates, ...manifests.candidates];
  const lastResort = selectCharts(candidates.length > 0 ? [] : aside, files, settings);

  const unreadable = pathsOf(shipped, 'unreadable').map((folder) => ({
    message: `Cannot search ${files.name(folder)}. Check its permissions.`,
  }));
  const skipped = aside.filter(
    ({ kind }) => kind !== 'unreadable' && (kind !== 'chart' || lastResort.candidates.length === 0),
  );
  return {
    candidates: [...candidates, ...lastResort.candidates],
    notes: [
      ...unreadable,
      ...charts.notes,
      ...manifests.notes,
      ...(lastResort.candidates.length > 0 ? lastResort.notes : []),
      ...countSkipped(skipped, start, files),
    ],
  };
}
