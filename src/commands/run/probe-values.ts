import type { Context } from '../../analysis/analyze.ts';
import type { Analysis } from '../../model/analysis.ts';
import type { SourceFacts } from '../../model/policy-input.ts';
import { auditPlacement } from '../../probe/audit/audit.ts';
import { EvidenceList } from '../../probe/audit/evidence.ts';
import { givenValueFacts } from '../../probe/audit/given.ts';
import type { Exploration } from '../../probe/explore/explore.ts';
import { orElse } from '../../support/debug.ts';

/** The audit of a chart's placement values, where it was explored, and the check of those that the user gave. */
export async function probeValues(analysis: Analysis, explorations: Exploration[], context: Context) {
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
