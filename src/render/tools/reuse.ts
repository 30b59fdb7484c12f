// Spares Helm and Kustomize a render that they have made already.
import type { Contents } from '../../model/chart.ts';
import type { RenderContext } from '../../model/release.ts';
import { digestOf, digestOfBytes, readSealed, writeSealed } from '../../support/cache.ts';
import { memoizeWeakly } from '../../support/data.ts';
import { perRun } from '../../support/limits.ts';
import type { Tool } from '../../support/tools/catalog.ts';
import { ownIdentity, toolIdentity } from '../../support/tools/identity.ts';

const CACHE_NAMESPACE = 'renders';

export type Renders = NonNullable<RenderContext['renders']>;
type Output = Awaited<NonNullable<ReturnType<Renders['get']>>>;

export const contentsDigest = memoizeWeakly((contents: Contents) =>
  digestOf([...contents].map(([name, read]) => [name, digestOfBytes(read())])),
);

/** What was rendered to find the releases, here and at the base. */
export const earlyRenders = perRun((): Renders => new Map());

interface Render {
  tool: Tool;
  /** Covers all that the tool is given. */
  keyOf: () => string;
  start: () => Promise<Output>;
  /** It loads something from the network, which may be different tomorrow. */
  fetches?: boolean;
}

/** No digest can be taken before the releases are found, so without this a warm run would repeat those renders. */
async function fromCache({ tool, keyOf, start }: Render, { settings }: RenderContext): Promise<Output> {
  const key = JSON.stringify([ownIdentity(), await toolIdentity(tool, settings), keyOf()]);
  const stdout = readSealed(CACHE_NAMESPACE, key);
  if (stdout) return { ok: true, stdout, stderr: '' };
  const output = await start();
  if (output.ok) writeSealed(CACHE_NAMESPACE, key, output.stdout);
  return output;
}

/** The tool's output, from an earlier render with the same key if there is one. */
export function renderOnce(render: Render, context: RenderContext): Promise<Output> {
  const { renders, settings } = context;
  const found = earlyRenders(settings.limits);
  if (!renders && found.size === 0) return render.start();
  const key = render.keyOf();
  const known = renders?.get(key);
  if (known) return known;
  const start = () =>
    renders === found && settings.cache && !render.fetches ? fromCache(render, context) : render.start();
  // An early render is handed on once, and then forgotten. A complaint is not, as it names the folder that it was about.
  const running = found.get(key)?.then((output) => (output.ok ? output : start())) ?? start();
  found.delete(key);
  renders?.set(key, running);
  return running;
}
