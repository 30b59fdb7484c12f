// Checks each source together with its counterpart at the base.
import { existsSync } from 'node:fs';
import type { ClusterNews } from '../../model/cluster-input.ts';
import type { Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import type { Renders } from '../../render/tools/reuse.ts';
import { digestOf } from '../../support/cache.ts';
import { memoizeWeakly } from '../../support/data.ts';
import { readText } from '../../support/disk.ts';
import { hasSameImages } from '../run/answers.ts';
import type { RunContext } from '../run/context.ts';
import { digestSource, withPrevious } from '../run/digest.ts';
import { checkSource } from '../run/source.ts';
import type { CheckWithBase, Pair } from '../run/sources.ts';
import type { Base } from './open.ts';
import type { PreviousVersions, Then } from './previous.ts';

/** All that the answers about images depend on. */
const imageFacts = memoizeWeakly(({ images: { lockFile, ...others } }: Settings) =>
  digestOf([others, existsSync(lockFile) && readText(lockFile)]),
);

function runAtBase({ run: own }: Base, { settings, policy, resolveImage }: RunContext): RunContext {
  // A built image that only the base asks for must not pass for used.
  const sharesImages = settings.images.built.length === 0 && imageFacts(own.settings) === imageFacts(settings);
  return { ...own, policy, resolveImage: sharesImages ? resolveImage : own.resolveImage };
}

/** Helm's complaints name the folder that they are about, so they are no use to the other side. */
async function withoutFailures(renders: Renders): Promise<Renders> {
  for (const [key, output] of renders) if (!(await output.catch(() => undefined))?.ok) renders.delete(key);
  return renders;
}

async function checkPair(source: Source, run: RunContext, then: Then, versions: PreviousVersions): Promise<Pair> {
  const baseRun = runAtBase(then.base, run);
  const [own, old] = await Promise.all([
    digestSource(source, run.settings),
    digestSource(then.source, baseRun.settings),
  ]);
  const head = withPrevious(own, await versions.named(source));
  const base = withPrevious(old, await versions.named(source, then));
  const isUntouched = head.digest.own === base.digest.own;
  if (head.digest.whole === base.digest.whole) {
    const now = await checkSource(head, run);
    if (await hasSameImages(now.answers, baseRun)) return { source, now: now.result, then: now.result, isUntouched };
  }
  const renders: Renders = new Map();
  const { result } = await checkSource(base, { ...baseRun, renders });
  const { checked, placements } = result;
  const upgraded = head.previous ? head : withPrevious(head, await versions.atBase(source, old));
  // What became of the base decides levels here, so it is among the inputs.
  const digest = { ...upgraded.digest, whole: digestOf([upgraded.digest.whole, checked, placements]) };
  const now = await checkSource(
    { ...upgraded, digest },
    { ...run, base: { checked, placements }, renders: await withoutFailures(renders) },
  );
  return { source, now: now.result, then: result, isUntouched };
}

/** A source whose digest is the same at the base is checked once, for both. */
export function withBase(versions: PreviousVersions, newsAtBase?: Map<string, ClusterNews>): CheckWithBase {
  return async (source, run) => {
    const { base } = versions;
    if (!base || 'why' in base) return undefined;
    const old = (await versions.counterparts(base)).earlier.get(source.name);
    const news = newsAtBase?.get(source.name);
    return old && checkPair(source, run, { base, source: { ...old, news } }, versions);
  };
}
