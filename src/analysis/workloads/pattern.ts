import { memoize } from 'es-toolkit';
import { listAt } from '../../model/fields.ts';
import { type KeyPath } from '../../support/data.ts';

// A pattern is keys joined by dots, in which `[]` stands for every item of a list: `spec.nodeSets[].count`.

const EVERY = '[]';

const stepsOf = memoize((pattern: string) => pattern.match(/\[\]|[^.[\]]+/g) ?? []);

/** One path for each item of the lists in the pattern. Its other keys need not exist. */
export function expand(root: unknown, pattern: string): KeyPath[] {
  return stepsOf(pattern).reduce<KeyPath[]>(
    (paths, step) =>
      paths.flatMap((path) =>
        step === EVERY ? listAt(root, path).map((_, index) => [...path, index]) : [[...path, step]],
      ),
    [[]],
  );
}

/** The pattern's path through the same list items as `place`. */
export function beside(place: KeyPath, pattern: string): KeyPath {
  const indexes = place.filter((key) => typeof key === 'number');
  return stepsOf(pattern).map((step) => (step === EVERY ? (indexes.shift() ?? 0) : step));
}
