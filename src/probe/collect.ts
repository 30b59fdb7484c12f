// Gathers all that the rules are told of a source. Every render, probe and image lookup of a check starts here.
import { type Context, renderSource, rulesOf, withFacts } from '../analysis/analyze.ts';
import { judgeRendering } from '../analysis/judge.ts';
import type { Collected, Rendered } from '../model/analysis.ts';
import type { OpenSource } from '../model/release.ts';
import { orElse } from '../support/debug.ts';
import { auditValues, withAudit } from './audit/audit.ts';
import { explore, renderHidden } from './explore/explore.ts';
import { Trials } from './explore/trials.ts';
import { knobsOf } from './placement/knobs.ts';
import { probePlacementValues } from './placement/reach.ts';
import type { Probes } from './placement/types.ts';

export interface CollectedWithProbes extends Collected {
  probes: Probes;
}

/** Which values place a pod is worth its renders only where a pod has a problem, so the renders are judged first. */
async function probePlacement(rendered: Rendered, context: Context) {
  if (!context.settings.traceValues) return { probes: new Map(), knobs: new Map() };
  const rules = await rulesOf(context);
  const violations = rendered.renderings.flatMap((rendering) => judgeRendering(rendering, context.around, rules));
  const probes = await orElse<Probes>('placement values', new Map(), () => probePlacementValues(violations, context));
  return { probes, knobs: await knobsOf(violations, probes, context) };
}

/** render → explore → probe the placement values, and audit them */
export async function collect(source: OpenSource, context: Context): Promise<CollectedWithProbes> {
  const { rendered, explorations } = await explore(await renderSource(source, context), context);
  const [placement, audit] = await Promise.all([
    probePlacement(rendered, context),
    auditValues(rendered, explorations, context),
  ]);
  return { ...withAudit(withFacts(rendered, context), audit), ...placement };
}

/** Collects a source after an edit. What exploring found is rendered again, and not sought again. */
export async function collectAgain(source: OpenSource, context: Context, audits: boolean): Promise<Collected> {
  const rendered = await renderSource(source, context);
  const collected = withFacts(rendered, context);
  if (!audits) return collected;
  return withAudit(collected, await auditValues(rendered, await renderHidden(rendered, new Trials(context)), context));
}
