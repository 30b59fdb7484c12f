import {
  type Analysis,
  type Collected,
  isDeclared,
  isRenderedChart,
  type Rendered,
  type RenderedRelease,
  type Surroundings,
} from '../model/analysis.ts';
import type { Failure } from '../model/api.ts';
import type { Footprint } from '../model/cluster.ts';
import type { ImageResolver } from '../model/image.ts';
import { type Profile, profilesOf } from '../model/profile.ts';
import {
  type OpenSource,
  type Release,
  type RenderContext,
  type Source,
  targetOf,
  variantOf,
} from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { holdsUnknown } from '../model/unknown.ts';
import { crdsOf } from '../render/helm/crds.ts';
import { withoutUnknownDemands } from '../render/objects/unknown-values.ts';
import { render } from '../render/render.ts';
import { distinct, groupBy, type NonEmpty } from '../support/data.ts';
import { orElse } from '../support/debug.ts';
import { InputError, UncheckedError } from '../support/errors.ts';
import type { Texts } from '../support/files.ts';
import { isMadeUpImage } from './explored.ts';
import { attachApiGuards } from './facts/api-guards.ts';
import { archTablesOf } from './facts/arch-tables.ts';
import { hiddenKeysOf } from './facts/hidden-keys.ts';
import { lookupsIn, upgradeWithNewPods } from './facts/lookups.ts';
import { podTemplatesOf, sourceFacts } from './facts/workload-templates.ts';
import { attachImages, withImagesThat } from './images.ts';
import { judge, type Rules } from './judge.ts';
import type { Policy } from './policy/evaluate.ts';
import { inventoryOf } from './workloads/inventory.ts';

/** What the stages that check one source share. */
export interface Context extends RenderContext {
  settings: Settings;
  /** Loads on first use, which a run from the cache is spared. */
  policy: () => Promise<Policy>;
  resolveImage: ImageResolver;
  around: Surroundings;
  /** Absent where no fix can reach a file of the repository. */
  readersOf?: ReadersOf;
  crowdingOf?: CrowdingOf;
  /** Also for a chart that no controller installs, where that is otherwise left to exploring. */
  rendersUpgrades?: boolean;
}

/** What the release's cluster would newly lack if its footprints changed so. */
export type CrowdingOf = (source: Source, before: Footprint[], after: Footprint[]) => Promise<string | undefined>;

/** Another source that reads a file. */
export interface Reader {
  name: string;
  /** A chart's defaults and ci/ files, where nothing says which cluster they are for. */
  hasNoCluster?: boolean;
  /** The same texts by the paths that it reads them at, which links may make different. */
  spelling: (texts: Texts) => Texts;
  /** Of all that its result rests on. */
  digest: () => Promise<string>;
  /** A text without what is private to it, for another source's report. */
  screen: (text: string, rendered: Pick<Rendered, 'source' | 'renderings'>) => string;
  /** On its own profiles. */
  open: <Result>(use: (source: OpenSource, context: Context) => Promise<Result>) => Promise<Result>;
}

/** With `isForCharts`, the files change as charts or values. `unknown` is a broken declaration that may read them. */
export type ReadersOf = (
  source: Source,
  files: string[],
  isForCharts: boolean,
) => Promise<{ readers: Reader[]; unknown?: string }>;

/** The profiles that a release is checked on, in groups that tell Helm the same. */
export function profileGroupsOf(release: Release, settings: Settings): NonEmpty<Profile>[] {
  const keyOf = (profile: Profile) => (release.kind === 'chart' ? JSON.stringify(targetOf(profile)) : '');
  return [...groupBy(profilesOf(release, settings), keyOf).values()];
}

/** render → workloads → images */
export async function renderOn(
  release: Release,
  profiles: NonEmpty<Profile>,
  context: Context,
): Promise<RenderedRelease> {
  const target = targetOf(profiles[0]);
  const variant = variantOf(release);
  const objects = await render(release, target, context);
  const known = release.controller ? objects.map(withoutUnknownDemands) : objects;
  const all = inventoryOf(known, release, context.settings.workloads);
  const isReal = (image: string) => !holdsUnknown(image) && !(variant && isMadeUpImage(image, variant));
  const inventory = variant || release.controller ? withImagesThat(isReal, all) : all;
  const withImages = await attachImages(attachApiGuards(inventory, release), context.resolveImage);
  return { ...withImages, crds: crdsOf(release, context.settings), release, target, profiles };
}

export function failureOf(source: string, { message, location }: InputError): Failure {
  return { source, message, location };
}

/** Whoever installs a release will upgrade it. If that does not render, its new pods are named as unchecked. */
async function upgradesOf(renderings: RenderedRelease[], context: Context): Promise<RenderedRelease[]> {
  const upgrades = renderings
    .filter(isRenderedChart)
    .filter((own) => isDeclared(own) && (own.release.controller ?? context.rendersUpgrades))
    .map((own) => {
      const upgrade = upgradeWithNewPods(own, context.settings.workloads);
      return orElse('an upgrade', [], async () => (upgrade ? [await renderOn(upgrade, own.profiles, context)] : []));
    });
  return (await Promise.all(upgrades)).flat();
}

/** Renders each of a source's releases. */
export async function renderSource(source: OpenSource, context: Context): Promise<Rendered> {
  const rendered: Rendered = {
    source,
    renderings: [],
    unchecked: [...(source.unchecked ?? [])],
    failures: [],
    notes: [],
  };
  const attempts = source.releases.flatMap((release) =>
    profileGroupsOf(release, context.settings).map((profiles) =>
      renderOn(release, profiles, context).catch((error: unknown) => ({ release, error })),
    ),
  );
  for (const result of await Promise.all(attempts)) {
    if (!('error' in result)) rendered.renderings.push(result);
    else if (!(result.error instanceof InputError)) throw result.error;
    else if (result.error instanceof UncheckedError) rendered.unchecked.push(result.error);
    else rendered[result.release.optional ? 'notes' : 'failures'].push(failureOf(source.name, result.error));
  }
  rendered.renderings.push(...(await upgradesOf(rendered.renderings, context)));
  return rendered;
}

/** Adds what the source's files say beside its renders. Where a release did not render, they would mislead. */
export function withFacts(rendered: Rendered, { settings }: Context): Collected {
  const { source, renderings, failures } = rendered;
  const podTemplates = podTemplatesOf(source, renderings, settings.workloads);
  const lookups = lookupsIn(renderings, settings.workloads);
  const collected = { ...rendered, podTemplates, facts: {}, evidence: [], lookups: lookups.fields, knobs: new Map() };
  if (failures.length > 0) return collected;
  const unchecked = rendered.unchecked.map(({ message, advice, location }) => ({
    reason: message,
    advice,
    ...location,
  }));
  const facts = {
    ...sourceFacts(source, renderings, podTemplates),
    // Of a chart that a release installs, only the pods that this release may have are of interest.
    ...(source.kind !== 'chart' && { workloadTemplates: lookups.hidden }),
    tables: archTablesOf(source, renderings.filter(isDeclared)),
    hiddenKeys: hiddenKeysOf(source),
    unchecked: distinct(unchecked),
  };
  return { ...collected, facts };
}

export async function rulesOf({ policy, settings }: Context): Promise<Rules> {
  return { policy: await policy(), settings };
}

/** What was collected, with its judgement. */
export async function judged(collected: Collected, context: Context): Promise<Analysis> {
  return { ...collected, ...judge(collected, context.around, await rulesOf(context)) };
}
