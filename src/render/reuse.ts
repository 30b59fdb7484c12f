// Spares Helm and Kustomize a render that they have made already.
import { createHash } from 'node:crypto';
import type { Contents } from '../model/chart.ts';
import type { RenderContext } from '../model/release.ts';
import { memoizeWeakly } from '../support/data.ts';
import type { Limits } from '../support/limits.ts';

type Renders = NonNullable<RenderContext['renders']>;
type Output = Awaited<NonNullable<ReturnType<Renders['get']>>>;

export const digestOf = memoizeWeakly((contents: Contents) => {
  const hash = createHash('sha256');
  for (const [name, read] of contents) {
    const bytes = read();
    hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest('hex');
});

const early = memoizeWeakly<Limits, Renders>(() => new Map());

/** What was rendered to find the releases, here and at the base. A run is known by its limits. */
export const earlyRenders = ({ limits }: { limits: Limits }) => early(limits);

/** The output of `run`, or of an earlier run with the same key. */
export function renderOnce(keyOf: () => string, run: () => Promise<Output>, { renders, settings }: RenderContext) {
  const found = earlyRenders(settings);
  if (!renders && found.size === 0) return run();
  const key = keyOf();
  const known = renders?.get(key);
  if (known) return known;
  // An early render is handed on once, and then forgotten. A complaint is not, as it names the folder that it was about.
  const running = found.get(key)?.then((output) => (output.ok ? output : run())) ?? run();
  found.delete(key);
  renders?.set(key, running);
  return running;
}
