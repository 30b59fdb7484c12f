// What an object's own labels and annotations tell Flux.
import { annotationsOf, labelsOf } from '../../model/fields.ts';

/** A label and an annotation count alike, and neither overrules the other. */
export const isMarked = (object: unknown, key: string, value: string) =>
  [labelsOf(object), annotationsOf(object)].some(
    (marks) => marks[`kustomize.toolkit.fluxcd.io/${key}`]?.toLowerCase() === value,
  );

/** Flux neither applies nor deletes it. */
export const isLeftAlone = (object: unknown) =>
  isMarked(object, 'ssa', 'ignore') || isMarked(object, 'reconcile', 'disabled');

export const isNeverPruned = (object: unknown) => isMarked(object, 'prune', 'disabled') || isLeftAlone(object);
