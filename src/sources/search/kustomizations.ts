import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Note } from '../../model/api.ts';
import { chartFolderOf, kustomizationIn, readKustomization } from '../../render/kustomize/kustomization.ts';
import { asInputError, orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { reachedFrom, tops } from './graph.ts';
import { awaitsSubstitution } from './manifests.ts';
import { placeholderAt, placeholderIn, placeholderInText, VARIABLE } from './placeholders.ts';

interface Loads {
  files: string[];
  isComponent?: boolean;
  /** Why its kustomization file cannot be built as it is. */
  unfinished?: Note;
}

export function loadsOf(folder: string, files: Files): Loads {
  const kustomization = kustomizationIn(folder) ?? folder;
  const file = files.name(kustomization);
  try {
    const { references, top } = readKustomization(kustomization, folder, files);
    const keys = placeholderIn(top?.value, VARIABLE);
    return {
      files: references.flatMap((reference) => reference.file ?? []),
      isComponent: top?.text('kind') === 'Component',
      unfinished: top && keys && placeholderAt(top.at(...keys).location()),
    };
  } catch (error) {
    const faulty = asInputError(error).location?.line;
    // Unless it is a template, it stays a source, and fails as it does when it is named.
    const line = faulty && placeholderInText(files.text(kustomization), faulty);
    return { files: [], unfinished: line ? placeholderAt({ file, line }) : undefined };
  }
}

/** The kustomizations that no other builds on, and every file and folder that any of them loads. */
export function kustomizeRoots(folders: string[], files: Files) {
  const loads = new Map(folders.map((folder) => [folder, loadsOf(folder, files)]));
  const next = (folder: string) => loads.get(folder)?.files ?? [];
  const unfinishedNote = memoize((file: string) =>
    /\.(?:ya?ml|json)$/.test(file) ? awaitsSubstitution(file, files) : loads.get(file)?.unfinished,
  );
  const notes: Note[] = [];
  const roots = tops(folders, next).filter((folder) => {
    if (loads.get(folder)?.isComponent) return false;
    const unfinished = [folder, ...reachedFrom([folder], next)].map(unfinishedNote).find(Boolean);
    if (unfinished) notes.push({ ...unfinished, source: files.name(folder) });
    return !unfinished;
  });
  return { roots, loaded: reachedFrom(folders, next), notes };
}

/** The folders in which a kustomization's `helmCharts` look for their charts. */
function chartHomesOf(folder: string, files: Files): string[] {
  const file = kustomizationIn(folder);
  const read = (own: string) =>
    files.text(own).includes('helmCharts') ? readKustomization(own, folder, files).top : undefined;
  const top = file === undefined ? undefined : orNothing(() => read(file));
  return (top?.items('helmCharts') ?? []).map((entry) => {
    const { home, chart } = chartFolderOf(entry, top);
    return path.join(folder, home, chart);
  });
}

/** The outermost kustomizations that lead to `helmCharts`, and the charts of the checkout that those deploy. */
export function inflatingRoots(folders: string[], files: Files): { roots: string[]; charts: Set<string> } {
  const homes = new Map(folders.map((folder) => [folder, chartHomesOf(folder, files)]));
  if ([...homes.values()].flat().length === 0) return { roots: [], charts: new Set() };
  const next = memoize((folder: string) => (homes.has(folder) ? loadsOf(folder, files).files : []));
  const chartsOf = (root: string) => [root, ...reachedFrom([root], next)].flatMap((folder) => homes.get(folder) ?? []);
  const roots = kustomizeRoots(folders, files).roots.filter((root) => chartsOf(root).length > 0);
  return { roots, charts: new Set(roots.flatMap(chartsOf)) };
}
