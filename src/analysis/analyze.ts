import { setImmediate } from 'node:timers/promises';
import type { Analysis, RenderedRelease } from '../model/analysis.ts';
import type { Failure } from '../model/api.ts';
import type { ImageResolver } from '../model/image.ts';
import { type Profile, profilesOf } from '../model/profile.ts';
import type { OpenSource, Release, RenderContext, RenderTarget } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { render } from '../render/render.ts';
import { groupBy, type NonEmpty } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { attachApiGuards } from './facts/api-guards.ts';
import { archTablesOf } from './facts/arch-tables.ts';
import { sourceFacts } from './facts/workload-templates.ts';
import { attachImages } from './images.ts';
import { evaluateRendering, evaluateSource, type Policy } from './policy/evaluate.ts';
import { inventoryOf } from './workloads/inventory.ts';

/** What the stages that check one source share. */
export interface Context extends RenderContext {
  settings: Settings;
  /** Loads on first use, while Helm renders. */
  policy: () => Promise<Policy>;
  resolveImage: ImageResolver;
}

const DEFAULT_KUBE_VERSION = '1.36.0';

/** A cluster's version has a patch number, and templates see its suffix too. */
function targetOf({ kubernetesVersion, kubernetesVersionSuffix = '', apiVersions }: Profile): RenderTarget {
  const version = (kubernetesVersion ?? DEFAULT_KUBE_VERSION).replace(/^\d+\.\d+$/, '$&.0');
  return { kubeVersion: version + kubernetesVersionSuffix, apiVersions };
}

async function renderOn(release: Release, profiles: NonEmpty<Profile>, context: Context): Promise<RenderedRelease> {
  const target = targetOf(profiles[0]);
  const inventory = inventoryOf(await render(release, target, context), release, context.settings.workloads);
  const withImages = await attachImages(attachApiGuards(inventory, release), context.resolveImage);
  return { ...withImages, release, target, profiles };
}

export function failureOf(source: string, { message, location }: InputError): Failure {
  return { source, message, location };
}

/** render → workloads → images, for each of a source's releases: once for the profiles that tell Helm the same. */
export async function renderSource(source: OpenSource, context: Context): Promise<Analysis> {
  const analysis: Analysis = { source, renderings: [], diagnostics: [], placements: [], failures: [], notes: [] };
  const attempts = source.releases.flatMap((release) => {
    const keyOf = (profile: Profile) => (release.kind === 'chart' ? JSON.stringify(targetOf(profile)) : '');
    return [...groupBy(profilesOf(release, context.settings), keyOf).values()].map((profiles) =>
      renderOn(release, profiles, context).catch((error: unknown) => ({ release, error })),
    );
  });
  for (const result of await Promise.all(attempts)) {
    if (!('error' in result)) analysis.renderings.push(result);
    else if (!(result.error instanceof InputError)) throw result.error;
    else analysis[result.release.optional ? 'notes' : 'failures'].push(failureOf(source.name, result.error));
  }
  return analysis;
}

/** Renders a source, and evaluates each render, and then the source as a whole, on every profile. */
export async function analyze(source: OpenSource, context: Context): Promise<Analysis> {
  const { settings } = context;
  // The policy is loaded once Helm has been started.
  const [rendered, policy] = await Promise.all([renderSource(source, context), setImmediate().then(context.policy)]);
  const evaluations = rendered.renderings.flatMap((rendering) =>
    rendering.profiles.map((profile) => evaluateRendering(rendering, profile, policy, settings)),
  );
  const diagnostics = evaluations.flatMap((evaluation) => evaluation.diagnostics);
  const analysis = { ...rendered, diagnostics, placements: evaluations.flatMap(({ placements }) => placements) };
  if (analysis.failures.length > 0) return analysis;

  const facts = { ...sourceFacts(source, analysis.renderings), tables: archTablesOf(source, analysis.renderings) };
  const aboutSource = settings.profiles.flatMap((profile) => evaluateSource(facts, profile, policy, settings));
  return { ...analysis, facts, diagnostics: [...diagnostics, ...aboutSource] };
}
