// Sets each render beside its like in the previous version.
import { type Context, rulesOf } from '../../analysis/context.ts';
import { judgeRendering } from '../../analysis/judge.ts';
import { matchObjects, mayHaveMoved } from '../../analysis/upgrade/match.ts';
import {
  isRenderedChart,
  objectsOf,
  type Rendered,
  type RenderedRelease,
  type Violation,
} from '../../model/analysis.ts';
import { type OpenSource, type Release, type RenderContext, targetOf, variantOf } from '../../model/release.ts';
import type { History, FormerHome, PreviousVersion } from '../../model/upgrade.ts';
import type { ShownBy } from '../../model/variant.ts';
import { outlineOf } from '../../render/helm/outline/outline.ts';
import { chartRelease, valueIn, variantRelease } from '../../render/helm/values.ts';
import { render } from '../../render/render.ts';
import { getOrSet, type KeyPath } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { leavesOf, startsWithKeys } from '../../support/keys.ts';
import { meanwhile } from '../../support/tools/run.ts';
import { firstLine } from '../../support/words.ts';
import { profileGroupsOf, renderSource } from '../render/renderings.ts';
import { withUnknowns } from './unknowns.ts';
import { provenVersioned, upgradeBetween, versionedFields } from './versions.ts';

export function contextOfPrevious(context: Context): RenderContext {
  return { ...context, settings: (context.around.previous ?? context).settings };
}

/** Whether an existing install can have the values that show a violation. Nobody has turned on a switch that is new. */
export function predatesUpgrade({ acrossVersions, rendering }: Violation, { values }: ShownBy): boolean {
  const { release } = rendering?.previous ?? {};
  if (!acrossVersions || release?.kind !== 'chart') return true;
  const outline = outlineOf(release);
  const reads = outline.templates.flatMap((template) => outline.of(template).reads);
  const isInnermost = (read: KeyPath) => !reads.some((own) => own.length > read.length && startsWithKeys(own, read));
  const defaults = release.values().layers.filter(({ role }) => role === 'defaults');
  return leavesOf(values).every(
    ({ path }) =>
      reads.some((read) => read.length > 0 && startsWithKeys(path, read) && isInnermost(read)) ||
      defaults.some((layer) => valueIn(layer, path) !== undefined),
  );
}

const nameOf = (release: Release) => (release.kind === 'chart' ? release.name : '');

/** The previous release of the same scenario, with what exploring has switched on. */
function likeOf(release: Release, all: Release[], siblings: Release[]): Release | undefined {
  const variant = variantOf(release);
  const candidates = all.filter(({ scenario }) => scenario === (variant?.of ?? release.scenario));
  const namesakes = (among: Release[]) =>
    among.filter((own) => own.kind === release.kind && nameOf(own) === nameOf(release));
  const position = Math.max(0, namesakes(siblings).indexOf(release));
  const found =
    namesakes(candidates)[position] ?? (candidates.length === 1 && siblings.length < 2 ? candidates[0] : undefined);
  if (found?.kind !== 'chart' || release.kind !== 'chart' || release.controller) return found;
  // With no controller to uninstall it, a release of another name is simply another install.
  const { name, namespace } = release;
  const like =
    found.name === name && found.namespace === namespace ? found : chartRelease({ ...found, name, namespace });
  return variant ? variantRelease(like, variant) : like;
}

/** The objects that have come from another manifest, as they were there. */
async function objectsFrom({ releases, objects }: FormerHome, { release, target }: RenderedRelease, context: Context) {
  const like = likeOf(release, releases, []);
  const all = like ? await render(like, target, contextOfPrevious(context)) : [];
  return all.filter(({ reference: { kind, name } }) => objects.includes(`${kind}/${name}`));
}

async function compare(
  rendering: RenderedRelease,
  siblings: RenderedRelease[],
  { name, releases, fault, arrivals, formerHomes = [] }: PreviousVersion,
  context: Context,
): Promise<History> {
  const { release, target } = rendering;
  const like = likeOf(
    release,
    releases,
    siblings.map((own) => own.release),
  );
  const upgrade = upgradeBetween(like, release, name);
  const uncompared = (reason: string) => ({
    uncompared: { from: upgrade.from, release: like, reason: firstLine(reason) },
  });
  if (!like) return fault === undefined ? {} : uncompared(fault);
  if (mayHaveMoved(like, release))
    return uncompared('Its name or namespace rests on a value that only the cluster knows.');
  const others = variantOf(release)
    ? []
    : releases.filter((own) => own.scenario === like.scenario && own.controller && own !== like);
  try {
    const [objects = [], ...beside] = await Promise.all(
      [like, ...others].map((own) => render(own, target, contextOfPrevious(context))),
    );
    const movedIn = await Promise.all(formerHomes.map((home) => objectsFrom(home, rendering, context)));
    const then = { release: like, objects, beside: [...beside, ...movedIn].flat() };
    const now = {
      release,
      objects: objectsOf(rendering),
      beside: siblings.filter((own) => own !== rendering).flatMap(objectsOf),
    };
    return {
      previous: { ...upgrade, release: like, objects, unknowns: new Map(), ...matchObjects(then, now, arrivals) },
    };
  } catch (error) {
    if (error instanceof InputError) return uncompared(error.message);
    throw error;
  }
}

/** A further render is spent only to rule out a finding, so the facts are judged first. */
async function historyOf<Own extends RenderedRelease>(rendering: Own, siblings: RenderedRelease[], context: Context) {
  const { around } = context;
  const history = around.previous && (await compare(rendering, siblings, around.previous, context));
  if (!isRenderedChart(rendering)) return history ? { ...rendering, ...history } : rendering;
  const first = { ...rendering, ...history, versioned: versionedFields(rendering) };
  const found = judgeRendering(first, around, await rulesOf(context));
  const [foresees, differs] = [found.some((own) => own.foresees), found.some((own) => own.acrossVersions)];
  if (!foresees && !differs) return first;
  const previous =
    first.previous && differs
      ? await withUnknowns(first, first.previous, context, contextOfPrevious(context))
      : first.previous;
  return { ...first, previous, versioned: foresees ? await provenVersioned(first, context) : undefined };
}

const known = new WeakMap<RenderedRelease, Promise<RenderedRelease>>();

/** The render with what it does to an existing install. `siblings` are the renders that are installed with it. */
export function withHistory<Own extends RenderedRelease>(
  rendering: Own,
  context: Context,
  siblings: RenderedRelease[] = [rendering],
): Promise<Own> {
  return getOrSet(known, rendering, () => historyOf(rendering, siblings, context)) as Promise<Own>;
}

/** The run keeps these renders, and comparing then finds them, or their faults. */
function renderPrevious({ releases }: OpenSource, context: Context) {
  const attempts = releases.flatMap((release) => {
    const siblings = releases.filter(({ scenario }) => scenario === release.scenario);
    const like = release.kind === 'chart' && likeOf(release, context.around.previous?.releases ?? [], siblings);
    const targets = profileGroupsOf(release, context.settings).map(([profile]) => targetOf(profile));
    return like ? targets.map((target) => render(like, target, contextOfPrevious(context))) : [];
  });
  return Promise.allSettled(attempts);
}

/** Renders a source and its previous version side by side. */
export async function renderWithHistories(source: OpenSource, context: Context): Promise<Rendered> {
  const [rendered] = await Promise.all([
    renderSource(source, context),
    renderPrevious(source, context),
    meanwhile(context.policy),
  ]);
  const { renderings } = rendered;
  const installedWith = ({ release, profiles }: RenderedRelease) =>
    renderings.filter(
      (own) => own.release.scenario === release.scenario && own.profiles.some((one) => profiles.includes(one)),
    );
  const all = renderings.map((own) => withHistory(own, context, installedWith(own)));
  return { ...rendered, renderings: await Promise.all(all) };
}
