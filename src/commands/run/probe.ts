import type { Context } from '../../analysis/analyze.ts';
import { reevaluate } from '../../analysis/reevaluate.ts';
import { fixAudited } from '../../fix/audit.ts';
import { withLaterTags } from '../../fix/later-tags.ts';
import type { FixScope } from '../../fix/proposals/types.ts';
import { attachFixes } from '../../fix/search.ts';
import type { FixOutcomes } from '../../fix/verify/rounds.ts';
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

/** locate → fix, beside the audit of values; then the rules judge what the probes found, and that is fixed too. */
export async function probe(analysis: Analysis, explorations: Exploration[], context: Context, scope?: FixScope) {
  const { cwd, fixes } = context.settings;
  const [{ located, probes, outcomes }, { audits, facts }] = await Promise.all([
    (fixes ? withLaterTags(analysis, context) : Promise.resolve(analysis)).then((own) =>
      locateAndFix(own, context, scope),
    ),
    probeValues(analysis, explorations, context),
  ]);
  const fixed = attachFixes(located, outcomes, cwd);
  const found = locateProbed(
    await reevaluate(fixed, { ...facts, workloads: reachFacts(fixed, probes) }, context),
    fixed,
  );
  const mended =
    fixes && !scope?.into
      ? await orElse<FixOutcomes>('fixes', new Map(), () => fixAudited(found, located, context))
      : [];
  return {
    analysis: withPlacementValues({ ...located, violations: [...located.violations, ...found] }, audits),
    outcomes: new Map([...outcomes, ...mended]),
  };
}

/** The analysis with its lines, its fixes, and all that the probes found. */
export async function withProbes(analysis: Analysis, explorations: Exploration[], context: Context): Promise<Analysis> {
  const probed = await probe(analysis, explorations, context);
  return attachFixes(probed.analysis, probed.outcomes, context.settings.cwd);
}
