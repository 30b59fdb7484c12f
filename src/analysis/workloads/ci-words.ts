import { uniq } from 'es-toolkit';
import type { Release } from '../../model/release.ts';

/** What a scenario's ci/ file says that could be an image, or a part of one. Keys and comments are left out. */
export function ciWordsOf(release: Release): string[] {
  const text = release.kind === 'chart' ? release.given.find(({ role }) => role === 'ci')?.text() : undefined;
  const words = text?.replace(/(^|\s)#.*/g, '').match(/[\w./:@-]+/g) ?? [];
  return uniq(words.filter((word) => !word.endsWith(':')));
}
