import { type Analysis, type Violation, isDeclared, type RenderedRelease } from '../model/analysis.ts';
import type { Failure } from '../model/api.ts';
import type { ImageResolver } from '../model/image.ts';
import { type Profile, profilesOf } from '../model/profile.ts';
import {
  type DeclaredRelease,
  type OpenSource,
  type Release,
  type RenderContext,
  targetOf,
  variantOf,
} from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { holdsUnknown } from '../model/unknown.ts';
import { withoutUnknownDemands } from '../render/objects/unknown-values.ts';
import { render } from '../render/render.ts';
import { distinct, groupBy, type NonEmpty } from '../support/data.ts';
import { InputError, UncheckedError } from '../support/errors.ts';
import { isMadeUpImage, settleExplored } from './explored.ts';
import { attachApiGuards } from './facts/api-guards.ts';
import { archTablesOf } from './facts/arch-tables.ts';
import { handedImagesOf } from './facts/handed-images.ts';
import { hiddenKeysOf } from './facts/hidden-keys.ts';
import { podTemplatesOf, sourceFacts } from './facts/workload-templates.ts';
import { attachImages, withImagesThat } from './images.ts';
import { evaluateRendering, evaluateSource, type Policy } from './policy/evaluate.ts';
import { settleUnknown } from './unknown.ts';
import { inventoryOf } from './workloads/inventory.ts';

/** What the stages that check one source share. */
export interface Context extends RenderContext {
  settings: Settings;
  /** Loads on first use, which a run from the cache is spared. */
  policy: () => Promise<Policy>;
  resolveImage: ImageResolver;
  neighbours?: DeclaredRelease['neighbours'];
}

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
  const [objects, neighbours] = await Promise.all([render(release, target, context), context.neighbours?.()]);
  const known = release.controller ? objects.map(withoutUnknownDemands) : objects;
  const all = inventoryOf(known, release, context.settings.workloads, neighbours);
  const isReal = (image: string) => !holdsUnknown(image) && !(variant && isMadeUpImage(image, variant));
  const inventory = variant || release.controller ? withImagesThat(isReal, all) : all;
  const withImages = await attachImages(attachApiGuards(inventory, release), context.resolveImage);
  return { ...withImages, release, target, profiles };
}

export function failureOf(source: string, { message, location }: InputError): Failure {
  return { source, message, location };
}

/** Renders each of a source's releases. */
export async function renderSource(source: OpenSource, context: Context): Promise<Analysis> {
  const nothingYet = { renderings: [], podTemplates: [], violations: [], placements: [], failures: [], notes: [] };
  const analysis: Analysis = { source, ...nothingYet, unchecked: [...(source.unchecked ?? [])] };
  const attempts = source.releases.flatMap((release) =>
    profileGroupsOf(release, context.settings).map((profiles) =>
      renderOn(release, profiles, context).catch((error: unknown) => ({ release, error })),
    ),
  );
  for (const result of await Promise.all(attempts)) {
    if (!('error' in result)) analysis.renderings.push(result);
    else if (!(result.error instanceof InputError)) throw result.error;
    else if (result.error instanceof UncheckedError) analysis.unchecked.push(result.error);
    else analysis[result.release.optional ? 'notes' : 'failures'].push(failureOf(source.name, result.error));
  }
  return analysis;
}

/** Judges the source as a whole by all its renders, in place of any earlier such findings. */
export async function withSourceFindings(analysis: Analysis, { settings, policy }: Context): Promise<Analysis> {
  const { source, renderings, violations, failures } = analysis;
  const podTemplates = podTemplatesOf(source, renderings, settings.workloads);
  if (failures.length > 0) return { ...analysis, podTemplates };
  const unchecked = distinct(
    analysis.unchecked.map(({ message, advice, location }) => ({ reason: message, advice, ...location })),
  );
  const tables = archTablesOf(source, renderings.filter(isDeclared));
  const facts = {
    ...sourceFacts(source, renderings, podTemplates),
    tables,
    hiddenKeys: hiddenKeysOf(source),
    unchecked,
  };
  const loaded = await policy();
  const aboutSource = settings.profiles.flatMap((profile) => evaluateSource(facts, profile, loaded, settings));
  const aboutRenders = violations.filter(({ rendering }) => rendering);
  return { ...analysis, podTemplates, facts, violations: [...aboutRenders, ...aboutSource] };
}

/** These facts span the source's renders, but a finding on them lies in the object that names the first. */
function aboutHandedImages(renderings: RenderedRelease[], policy: Policy, settings: Settings): Violation[] {
  return settings.profiles.flatMap((profile) => {
    const handed = handedImagesOf(renderings.filter(({ profiles }) => profiles.includes(profile)));
    const handedImages = handed.map(({ image }, evidence) => ({ ...image, evidence }));
    const holders = handed.map(({ holder }) => holder);
    return handed.length > 0 ? evaluateSource({ handedImages }, profile, policy, settings, holders) : [];
  });
}

/** Renders a source, and evaluates each render, and then the source as a whole, on every profile. */
export async function analyze(source: OpenSource, context: Context): Promise<Analysis> {
  const { settings } = context;
  const rendered = await renderSource(source, context);
  const policy = await context.policy();
  const evaluations = rendered.renderings.flatMap((rendering) =>
    rendering.profiles.map((profile) => evaluateRendering(rendering, profile, policy, settings)),
  );
  const violations = evaluations
    .flatMap((own) => own.violations)
    .flatMap((own) => settleExplored(own, settings))
    .flatMap(settleUnknown);
  const placements = evaluations.flatMap((own) => own.placements).filter(({ rendering }) => isDeclared(rendering));
  const handed = aboutHandedImages(rendered.renderings.filter(isDeclared), policy, settings);
  return withSourceFindings({ ...rendered, violations: [...violations, ...handed], placements }, context);
}
