import type { Note } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { kustomizationIn, readReferences } from '../../render/kustomize/references.ts';
import { memoize, valueAt } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { displayPath } from '../../support/paths.ts';
import { lineInStream } from '../../support/yaml/documents.ts';
import { reachedFrom, tops } from './graph.ts';
import { awaitsSubstitution } from './manifests.ts';
import { notChecked, placeholderAt, placeholderIn, VARIABLE } from './placeholders.ts';

interface Loads {
  files: string[];
  isComponent?: boolean;
  /** Why its kustomization file cannot be built as it is. */
  unfinished?: Note;
}

function loadsOf(folder: string, root: string, settings: Settings): Loads {
  const kustomization = kustomizationIn(folder) ?? folder;
  const file = displayPath(settings.cwd, kustomization);
  try {
    const { references, documents } = readReferences(kustomization, folder, root, settings);
    const { value, text = '', line = 1 } = documents.find((document) => document.value) ?? {};
    const keys = placeholderIn(value, VARIABLE);
    return {
      files: references.flatMap((reference) => reference.file ?? []),
      isComponent: valueAt(value, ['kind']) === 'Component',
      unfinished: keys && placeholderAt({ file, line: lineInStream({ text, line }, keys) }),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { files: [], unfinished: notChecked(file, error.message, error.location) };
  }
}

/** The kustomizations that no other builds on, and every file and folder that any of them loads. */
export function kustomizeRoots(folders: string[], root: string, settings: Settings) {
  const loads = new Map(folders.map((folder) => [folder, loadsOf(folder, root, settings)]));
  const next = (folder: string) => loads.get(folder)?.files ?? [];
  const unfinishedNote = memoize((file: string) =>
    /\.(?:ya?ml|json)$/.test(file) ? awaitsSubstitution(file, root, settings) : loads.get(file)?.unfinished,
  );
  const notes: Note[] = [];
  const roots = tops(folders, next).filter((folder) => {
    if (loads.get(folder)?.isComponent) return false;
    const unfinished = [folder, ...reachedFrom([folder], next)].map(unfinishedNote).find(Boolean);
    if (unfinished) notes.push({ ...unfinished, source: displayPath(settings.cwd, folder) });
    return !unfinished;
  });
  return { roots, loaded: reachedFrom(folders, next), notes };
}
