import type { Scenario } from '../../model/source.ts';
import { unique } from '../../support/data.ts';
import { readText } from '../../support/files.ts';

/** What a scenario's ci/ file says that could be an image, or a part of one. Keys and comments are left out. */
export function ciWordsOf({ ci, valueFiles }: Scenario): string[] {
  const file = ci ? valueFiles[0] : undefined;
  if (file === undefined) return [];
  const words =
    readText(file)
      .replace(/(^|\s)#.*/g, '')
      .match(/[\w./:@-]+/g) ?? [];
  return unique(words.filter((word) => !word.endsWith(':')));
}
