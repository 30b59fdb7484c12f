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

/** An early render serves one check, so that a second render to compare it with is a real one. */
async function takeEarly(keyOf: () => string, { settings }: RenderContext): Promise<Output | undefined> {
  const renders = earlyRenders(settings);
  if (renders.size === 0) return undefined;
  const key = keyOf();
  const output = renders.get(key);
  renders.delete(key);
  return output;
}

/** The output of `run`, or of an earlier run with the same key. */
export async function renderOnce(keyOf: () => string, run: () => Promise<Output>, context: RenderContext) {
  const { renders } = context;
  if (!renders) {
    const output = await takeEarly(keyOf, context);
    // A complaint names the folder that it was about.
    return output?.ok ? output : run();
  }
  const key = keyOf();
  const running = renders.get(key) ?? run();
  renders.set(key, running);
  return running;
}
