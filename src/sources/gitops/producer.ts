import { getOrSet, once } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import type { Field } from '../declared/field.ts';

/** What gives objects: a file or folder at which the search starts, or a release. */
export interface Producer {
  /** The paths that its objects depend on. */
  inputs: Set<string>;
  /** Its objects as these files have them. */
  objectsIn: (files: Files) => Promise<Field[]>;
}

/** A producer that is run again only for files in which one of its inputs is edited. */
export function producerOf(produce: (files: Files) => Promise<Field[]>, start: Files, above?: Producer): Producer {
  const own = start.apart();
  const first = once(() => produce(own));
  const edited = new WeakMap<Files, Promise<Field[]>>();
  for (const file of above?.inputs ?? []) own.consulted.add(file);
  const objectsIn = (files: Files) => {
    if (![...files.edits.keys()].some((file) => own.consulted.has(file))) return first();
    return getOrSet(edited, files, () => produce(files));
  };
  return { inputs: own.consulted, objectsIn };
}
