// Renders a source's releases as they would be installed.
import { type Context, failureOf } from '../../analysis/context.ts';
import { isMadeUpImage } from '../../analysis/explored.ts';
import { attachApiGuards } from '../../analysis/facts/api-guards.ts';
import { upgradeWithNewPods } from '../../analysis/facts/lookups.ts';
import { attachImages } from '../../analysis/images.ts';
import { inventoryOf } from '../../analysis/workloads/inventory.ts';
import { isDeclared, isRenderedChart, type Rendered, type RenderedRelease } from '../../model/analysis.ts';
import { type Profile, profilesOf } from '../../model/profile.ts';
import { dependsOnTarget, type OpenSource, type Release, targetOf, variantOf } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import type { ImageUse } from '../../model/workload.ts';
import { crdsOf } from '../../render/helm/crds.ts';
import { withoutUnknownDemands } from '../../render/objects/unknown-values.ts';
import { render } from '../../render/render.ts';
import { groupBy, type NonEmpty } from '../../support/data.ts';
import { orElse } from '../../support/debug.ts';
import { InputError, orNothing, UncheckedError } from '../../support/errors.ts';
import { meanwhile } from '../../support/tools/run.ts';

/** The profiles that a release is checked on, in groups that tell Helm the same. */
export function profileGroupsOf(release: Release, settings: Settings): NonEmpty<Profile>[] {
  const keyOf = (profile: Profile) => (dependsOnTarget(release) ? JSON.stringify(targetOf(profile)) : '');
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
  const readCrds = () => crdsOf(release, context.settings);
  // A fault in crds/ is told only after Helm's, whichever is found first.
  const [objects, early] = await Promise.all([render(release, target, context), meanwhile(() => orNothing(readCrds))]);
  const crds = early ?? readCrds();
  const known = release.controller ? objects.map(withoutUnknownDemands) : objects;
  const inventory = attachApiGuards(inventoryOf(known, release, context.settings.workloads), release);
  const isReal = ({ reference }: ImageUse) =>
    !holdsUnknown(reference) && !(variant && isMadeUpImage(reference, variant));
  return { ...(await attachImages(inventory, context.resolveImage, isReal)), crds, release, target, profiles };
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
