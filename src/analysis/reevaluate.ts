import type { Analysis, Violation, Evidence, RenderedRelease } from '../model/analysis.ts';
import type { SourceFacts } from '../model/policy-input.ts';
import type { Settings } from '../model/settings.ts';
import type { Workload } from '../model/workload.ts';
import { groupBy } from '../support/data.ts';
import type { Context } from './analyze.ts';
import { settleExplored } from './explored.ts';
import { evaluateRendering, evaluateSource, type Policy } from './policy/evaluate.ts';

type FactsOf = (workload: Workload) => Partial<Workload>;

/** What probes found out, for the rules to judge. */
export interface ProbedFacts {
  /** Added to `input.source`. */
  source?: SourceFacts;
  /** By the numbers that those facts carry. */
  evidence?: Evidence[];
  /** Added to `input.workload`, for the workloads of these renderings. */
  workloads?: Map<RenderedRelease, FactsOf>;
}

function onWorkloads(rendering: RenderedRelease, factsOf: FactsOf, policy: Policy, settings: Settings) {
  const originals = new Map<Workload | undefined, Pick<Violation, 'resource' | 'workload'>>();
  const resources = rendering.resources.map((resource) => ({
    ...resource,
    workloads: resource.workloads.map((workload) => {
      const told = { ...workload, ...factsOf(workload) };
      originals.set(told, { resource, workload });
      return told;
    }),
  }));
  return rendering.profiles
    .flatMap((profile) => evaluateRendering({ ...rendering, resources }, profile, policy, settings).violations)
    .flatMap((found) =>
      originals.has(found.workload) ? { ...found, rendering, ...originals.get(found.workload) } : [],
    );
}

/** Evaluates once more with what the probes found, and returns the violations that only those facts bring. */
export async function reevaluate(analysis: Analysis, probed: ProbedFacts, context: Context): Promise<Violation[]> {
  const { settings } = context;
  const policy = await context.policy();
  const facts = probed.source && { ...analysis.facts, ...probed.source };
  const again = [
    ...[...(probed.workloads ?? [])]
      .flatMap(([rendering, factsOf]) => onWorkloads(rendering, factsOf, policy, settings))
      .flatMap((found) => settleExplored(found, settings)),
    ...(facts
      ? settings.profiles.flatMap((profile) => evaluateSource(facts, profile, policy, settings, probed.evidence))
      : []),
  ];
  const earlier = groupBy(analysis.violations, ({ workload }) => workload);
  const isSame = (a: Violation, b: Violation) => a.rule === b.rule && a.key === b.key && a.profile === b.profile;
  return again.filter((found) => !earlier.get(found.workload)?.some((old) => isSame(old, found)));
}
