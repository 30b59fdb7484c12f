// Takes out of a comparison what two renders cannot tell: random values, the revision, the time and `lookup`.
import { comparable } from '../../analysis/upgrade/inputs.ts';
import { addressOf, byAddress } from '../../analysis/upgrade/match.ts';
import type { RenderedRelease } from '../../model/analysis.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { Release, RenderContext, RenderTarget } from '../../model/release.ts';
import type { Comparison } from '../../model/upgrade.ts';
import { type KeyPath, valueAt } from '../../support/data.ts';
import { leavesOf } from '../../support/keys.ts';
import { mayVary, renderLater } from './later.ts';
import { EVERYTHING, lookedUpKeys } from './looked-up.ts';

/** Tells of each object of one version what else it may come out as. */
interface Doubts {
  /** Its counterpart in a later render. Nothing if that lacks it, so that it is not updated. */
  later: (rendered: RenderedObject) => RenderedObject | undefined;
  /** Whether only an upgrade makes an object of that address. */
  makesLater: (rendered: RenderedObject) => boolean;
  lookedUp: (rendered: RenderedObject) => string[];
}

async function doubtsOf(release: Release, target: RenderTarget, context: RenderContext): Promise<Doubts> {
  if (release.kind !== 'chart') return { later: (own) => own, makesLater: () => false, lookedUp: () => [] };
  const objects = mayVary(release) ? await renderLater(release, target, context) : undefined;
  const later = objects && byAddress(objects, release);
  return {
    later: (own) => (later ? later.get(addressOf(own)) : own),
    makesLater: (own) => later?.has(addressOf(own)) ?? false,
    lookedUp: ({ template, reference }) =>
      release.controller?.hasNoLookup ? [] : lookedUpKeys(release.chart)(template, reference.kind),
  };
}

function differingFields(first: RenderedObject, second: RenderedObject): KeyPath[] {
  if (first === second) return [];
  const [a, b] = [comparable(first), comparable(second)];
  return [...leavesOf(a), ...leavesOf(b)]
    .map(({ path }) => path)
    .filter((path) => valueAt(a, path) !== valueAt(b, path));
}

/** `stringData` is compared as `data`. */
const asCompared = (key: string) => (key === 'stringData' ? 'data' : key);

/** It takes a second render of each version that could come out differently. */
export async function withUnknowns(
  { release, target }: RenderedRelease,
  previous: Comparison,
  context: RenderContext,
  previousContext: RenderContext,
): Promise<Comparison> {
  const [now, then] = await Promise.all([
    doubtsOf(release, target, context),
    doubtsOf(previous.release, target, previousContext),
  ]);
  const unknowns: Comparison['unknowns'] = new Map();
  for (const [rendered, twin] of previous.twins) {
    const [later, laterTwin = twin] = [now.later(rendered), then.later(twin)];
    const lookedUp = [...now.lookedUp(rendered), ...then.lookedUp(twin)].map(asCompared);
    const unknown =
      later && !lookedUp.includes(EVERYTHING)
        ? [...differingFields(rendered, later), ...differingFields(twin, laterTwin)]
        : [[]];
    unknowns.set(rendered, { unknown, lookedUp });
  }
  const removed = previous.removed.filter(({ rendered }) => {
    const keys = [...now.lookedUp(rendered), ...then.lookedUp(rendered)];
    return then.later(rendered) && !now.makesLater(rendered) && !keys.includes(EVERYTHING) && !keys.includes('name');
  });
  return { ...previous, unknowns, removed };
}
