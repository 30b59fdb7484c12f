import type { Context } from '../../analysis/analyze.ts';
import { reevaluate } from '../../analysis/reevaluate.ts';
import { attachFixes } from '../../fix/search.ts';
import type { Analysis } from '../../model/analysis.ts';
import type { SourceFacts } from '../../model/policy-input.ts';
import { auditPlacement, withPlacementValues } from '../../probe/audit/audit.ts';
import { EvidenceList } from '../../probe/audit/evidence.ts';
import { givenValueFacts } from '../../probe/audit/given.ts';
import type { Exploration } from '../../probe/explore/explore.ts';
import { locateProbed, reachFacts } from '../../probe/placement/unreached.ts';
import { orElse } from '../../support/debug.ts';
import { locateAndFix } from './locate-and-fix.ts';

/** The audit of a chart's placement values, where it was explored, and the check of those that the user gave. */
async function probeValues(analysis: Analysis, explorations: Exploration[], context: Context) {
  const evidence = new EvidenceList(analysis.source.files);
  const auditing = explorations.map((exploration) => auditPlacement(exploration, analysis, evidence, context));
  const [audits, given] = (await Promise.all([
    Promise.all(auditing),
    context.settings.fixes
      ? orElse<SourceFacts>('the check of given values', {}, () => givenValueFacts(analysis, evidence, context))
      : {},
  ])) satisfies [unknown, SourceFacts];
  const all: SourceFacts[] = [given, ...audits.map(({ facts }) => facts)];
  const source = {
    ignoredValues: all.flatMap(({ ignoredValues = [] }) => ignoredValues),
    stoppedValues: all.flatMap(({ stoppedValues = [] }) => stoppedValues),
    brokenValues: all.flatMap(({ brokenValues = [] }) => brokenValues),
    placementGaps: all.flatMap(({ placementGaps = [] }) => placementGaps),
  };
  const hasFacts = Object.values(source).some(({ length }) => length > 0);
  return { audits, facts: hasFacts ? { source, evidence: evidence.items } : {} };
}

/** locate → fix, beside the audit of values; then the rules judge what the probes found. */
export async function probe(analysis: Analysis, explorations: Exploration[], context: Context): Promise<Analysis> {
  const [{ located, probes, outcomes }, { audits, facts }] = await Promise.all([
    locateAndFix(analysis, context),
    probeValues(analysis, explorations, context),
  ]);
  const fixed = withPlacementValues(attachFixes(located, outcomes, context.settings.cwd), audits);
  const probed = await reevaluate(fixed, { ...facts, workloads: reachFacts(fixed, probes) }, context);
  return { ...fixed, diagnostics: [...fixed.diagnostics, ...locateProbed(probed, fixed)] };
}
