import { createHash } from 'node:crypto';
import type { OpenSource } from '../../model/source.ts';
import { compareText, unique } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { readBytes } from '../../support/files.ts';

/**
 * A digest of every file that a render of the source can read: the chart with its links followed and its
 * dependencies, and its scenarios' values files; or its text. Nothing if one of them cannot be read.
 */
export function contentDigest({ contents, text, scenarios }: OpenSource): string | undefined {
  const hash = createHash('sha256');
  const add = (name: string, bytes: Buffer) => hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  if (!contents) return text === undefined ? undefined : hash.update(text).digest('hex');
  try {
    for (const [name, read] of [...contents].sort(([a], [b]) => compareText(a, b))) add(name, read());
    for (const file of unique(scenarios.flatMap(({ valueFiles }) => valueFiles))) add('', readBytes(file));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
  return hash.digest('hex');
}
