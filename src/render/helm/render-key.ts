import { createHash } from 'node:crypto';
import type { Contents } from '../../model/chart.ts';
import type { ChartRelease, RenderTarget } from '../../model/release.ts';
import { sha256 } from '../../support/cache.ts';

const digests = new WeakMap<Contents, string>();

function digestOf(contents: Contents): string {
  const known = digests.get(contents);
  if (known) return known;
  const hash = createHash('sha256');
  for (const [name, read] of contents) {
    const bytes = read();
    hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  }
  const digest = hash.digest('hex');
  digests.set(contents, digest);
  return digest;
}

/** Equal for two renders of one source that give Helm the same chart, values and capabilities. */
export function renderKey({ chart, given, ...rest }: ChartRelease, target: RenderTarget): string {
  const plain = Object.values(rest).filter((field) => typeof field === 'string' || typeof field === 'boolean');
  const values = [given.map(({ text }) => text()), rest.set, rest.setString];
  return sha256(JSON.stringify([digestOf(chart.contents), values, plain, target]));
}
