import type { Note } from '../../api.ts';
import type { Settings } from '../../settings/types.ts';
import { memoize } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { kustomizationIn, readReferences } from '../kustomize/references.ts';
import { reachedFrom, tops } from './graph.ts';
import { awaitsSubstitution } from './manifests.ts';

function loadsOf(folder: string, root: string, settings: Settings): { files: string[]; isComponent: boolean } {
  try {
    const { references, isComponent } = readReferences(kustomizationIn(folder) ?? folder, folder, root, settings);
    return { files: references.flatMap(({ file }) => file ?? []), isComponent };
  } catch (error) {
    // Building it reports the fault.
    if (error instanceof InputError) return { files: [], isComponent: false };
    throw error;
  }
}

/** The kustomizations that no other builds on, and every file and folder that any of them loads. */
export function kustomizeRoots(folders: string[], root: string, settings: Settings) {
  const loads = new Map(folders.map((folder) => [folder, loadsOf(folder, root, settings)]));
  const next = (folder: string) => loads.get(folder)?.files ?? [];
  const vet = memoize((file: string) => awaitsSubstitution(file, root, settings));
  const notes: Note[] = [];
  const roots = tops(folders, next).filter((folder) => {
    if (loads.get(folder)?.isComponent) return false;
    const manifests = [...reachedFrom([folder], next)].filter((file) => /\.(?:ya?ml|json)$/.test(file));
    const unfinished = manifests.map(vet).find(Boolean);
    if (unfinished) notes.push({ ...unfinished, source: displayPath(settings.cwd, folder) });
    return !unfinished;
  });
  return { roots, loaded: reachedFrom(folders, next), notes };
}
