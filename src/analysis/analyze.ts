import type { Analysis, Context, RenderedRelease } from '../model/analysis.ts';
import type { Failure } from '../model/api.ts';
import type { Profile } from '../model/profile.ts';
import type { OpenSource, RenderTarget, Scenario } from '../model/source.ts';
import { render } from '../render/render.ts';
import { groupBy } from '../support/data.ts';
import { InputError } from '../support/errors.ts';
import { attachApiGuards } from './facts/api-guards.ts';
import { archTablesOf } from './facts/arch-tables.ts';
import { sourceFacts } from './facts/workload-templates.ts';
import { attachImages } from './images.ts';
import { evaluateRendering, evaluateSource } from './policy/evaluate.ts';
import { inventoryOf } from './workloads/inventory.ts';

const DEFAULT_KUBE_VERSION = '1.36.0';

function targetOf({ kubernetesVersion, apiVersions }: Profile): RenderTarget {
  return { kubeVersion: kubernetesVersion ?? DEFAULT_KUBE_VERSION, apiVersions };
}

async function renderScenario(
  source: OpenSource,
  scenario: Scenario,
  profiles: [Profile, ...Profile[]],
  context: Context,
): Promise<RenderedRelease> {
  const target = targetOf(profiles[0]);
  const objects = await render(source, scenario, target, context.settings);
  const normalised = inventoryOf(objects, scenario, context.settings.workloads);
  const release = await attachImages(
    await attachApiGuards(normalised, source, context.settings.limits),
    context.resolveImage,
  );
  return { ...release, scenario, target, profiles };
}

export function failureOf(source: string, { message, location }: InputError): Failure {
  return { source, message, location };
}

/** render → workloads → images → evaluate, for every scenario of a source on every profile. */
export async function analyze(source: OpenSource, context: Context): Promise<Analysis> {
  const { settings } = context;
  const analysis: Analysis = { source, renderings: [], diagnostics: [], placements: [], failures: [], notes: [] };
  const sharingRenders = groupBy(settings.profiles, (profile) =>
    source.kind === 'chart' ? JSON.stringify(targetOf(profile)) : '',
  );

  const attempts = source.scenarios.flatMap((scenario) =>
    [...sharingRenders.values()].map((profiles) =>
      renderScenario(source, scenario, profiles, context).catch((error: unknown) => ({ scenario, error })),
    ),
  );
  const [policy, ...results] = await Promise.all([context.policy(), ...attempts]);

  for (const result of results) {
    if ('error' in result) {
      if (!(result.error instanceof InputError)) throw result.error;
      analysis[result.scenario.optional ? 'notes' : 'failures'].push(failureOf(source.name, result.error));
      continue;
    }
    analysis.renderings.push(result);
    for (const profile of result.profiles) {
      const { diagnostics, placements } = evaluateRendering(result, profile, policy, settings);
      analysis.diagnostics = analysis.diagnostics.concat(diagnostics);
      analysis.placements = analysis.placements.concat(placements);
    }
  }

  if (analysis.failures.length > 0) return analysis;
  const facts = {
    ...sourceFacts(source, analysis.renderings),
    tables: await archTablesOf(source, analysis.renderings, settings),
  };
  for (const profile of settings.profiles)
    analysis.diagnostics.push(...evaluateSource(facts, profile, policy, settings));
  return analysis;
}
