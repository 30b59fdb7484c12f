import type { Failure } from './api.ts';
import { attachImages } from './image/attach.ts';
import { evaluateRendering, evaluateSource } from './policy/evaluate.ts';
import type { Profile } from './profile/types.ts';
import { sourceFacts } from './source/facts.ts';
import { render } from './source/render.ts';
import type { OpenSource, RenderTarget, Scenario } from './source/types.ts';
import { groupBy } from './support/data.ts';
import { InputError } from './support/errors.ts';
import type { Assessment, Rendering, Run } from './types.ts';
import { attachApiGuards } from './workload/api-guards.ts';
import { archTablesOf } from './workload/arch-tables.ts';
import { normaliseRelease } from './workload/release.ts';

const DEFAULT_KUBE_VERSION = '1.36.0';

function targetOf({ kubernetesVersion, apiVersions }: Profile): RenderTarget {
  return { kubeVersion: kubernetesVersion ?? DEFAULT_KUBE_VERSION, apiVersions };
}

async function renderScenario(
  source: OpenSource,
  scenario: Scenario,
  profiles: [Profile, ...Profile[]],
  run: Run,
): Promise<Rendering> {
  const target = targetOf(profiles[0]);
  const objects = await render(source, scenario, target, run.settings);
  const normalised = normaliseRelease(objects, scenario, run.settings.workloads);
  const release = await attachImages(await attachApiGuards(normalised, source, run.settings.limits), run.resolveImage);
  return { ...release, scenario, target, profiles };
}

export function failureOf(source: string, { message, location }: InputError): Failure {
  return { source, message, location };
}

/** render → workloads → images → evaluate, for every scenario of a source on every profile. */
export async function assess(source: OpenSource, run: Run): Promise<Assessment> {
  const { settings } = run;
  const assessment: Assessment = { source, renderings: [], detections: [], placements: [], failures: [], notes: [] };
  const sharingRenders = groupBy(settings.profiles, (profile) =>
    source.kind === 'chart' ? JSON.stringify(targetOf(profile)) : '',
  );

  const attempts = source.scenarios.flatMap((scenario) =>
    [...sharingRenders.values()].map((profiles) =>
      renderScenario(source, scenario, profiles, run).catch((error: unknown) => ({ scenario, error })),
    ),
  );
  const [policy, ...results] = await Promise.all([run.policy(), ...attempts]);

  for (const result of results) {
    if ('error' in result) {
      if (!(result.error instanceof InputError)) throw result.error;
      assessment[result.scenario.optional ? 'notes' : 'failures'].push(failureOf(source.name, result.error));
      continue;
    }
    assessment.renderings.push(result);
    for (const profile of result.profiles) {
      const { detections, placements } = evaluateRendering(result, profile, policy, settings);
      assessment.detections = assessment.detections.concat(detections);
      assessment.placements = assessment.placements.concat(placements);
    }
  }

  if (assessment.failures.length > 0) return assessment;
  const facts = {
    ...sourceFacts(source, assessment.renderings),
    tables: await archTablesOf(source, assessment.renderings, settings),
  };
  for (const profile of settings.profiles)
    assessment.detections.push(...evaluateSource(facts, profile, policy, settings));
  return assessment;
}
