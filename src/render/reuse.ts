// Spares Helm and Kustomize a render that they have made already.
import { createHash } from 'node:crypto';
import type { Contents } from '../model/chart.ts';
import type { RenderContext } from '../model/release.ts';
import type { Limits } from '../support/limits.ts';

type Renders = NonNullable<RenderContext['renders']>;
type Output = Awaited<NonNullable<ReturnType<Renders['get']>>>;

const digests = new WeakMap<Contents, string>();

export function digestOf(contents: Contents): string {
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

const early = new WeakMap<Limits, Renders>();

/** What was rendered to find the releases, here and at the base. A run is known by its limits. */
export function earlyRenders({ limits }: { limits: Limits }): Renders {
  const renders = early.get(limits) ?? (new Map() as Renders);
  early.set(limits, renders);
  return renders;
}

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
