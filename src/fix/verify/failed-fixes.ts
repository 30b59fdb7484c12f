import type { Violation } from '../../model/analysis.ts';
import { groupBy } from '../../support/data.ts';
import { type Regression, subjectOfViolation, subjectsOf } from '../gate/trial.ts';
import { joined } from '../proposals/proposal.ts';
import type { FixGroup, FixProposal, NoFixReason, OptionsOf } from '../proposals/types.ts';

/** A violation whose proposal did harm. */
interface FailedFix {
  violation: Violation;
  regression: NoFixReason;
  /** The proposal with what may undo that harm. */
  amended?: FixProposal;
}

type RegressionsBySubject = Map<Regression['subject'], Regression[]>;

/** The violations whose proposal must have done harm, each with the harm that is nearest to it. */
function attribute(group: FixGroup, bySubject: RegressionsBySubject, ifAlone?: Regression): FailedFix[] {
  const own = subjectsOf(group).map((subject) => bySubject.get(subject)?.[0]);
  const first = own.find(Boolean) ?? ifAlone;
  if (!first) return [];
  const shared = { ...first, profile: undefined };
  return group.violations.map((violation, index) => ({ violation, regression: own[index] ?? shared }));
}

/** A selector that matches no pool hides that pool's taints. This is the proposal with the tolerations for those. */
function withTolerations(group: FixGroup, bySubject: RegressionsBySubject, optionsOf: OptionsOf) {
  const additions: FixProposal[] = [];
  for (const [subject, violations] of groupBy(group.violations, subjectOfViolation)) {
    for (const { profile, remedies = [] } of bySubject.get(subject) ?? []) {
      const violation = violations.find((own) => own.profile === profile);
      const tolerating = remedies.filter(({ action }) => action === 'tolerate');
      const addition = violation && optionsOf({ ...violation, remedies: tolerating }).find((option) => 'id' in option);
      if (!addition) return undefined;
      additions.push(addition);
    }
  }
  const proposal = joined([group.proposal, ...additions]);
  return proposal.id === group.proposal.id ? undefined : proposal;
}

export function failedFixesIn(batch: FixGroup[], regressions: Regression[], optionsOf: OptionsOf): FailedFix[] {
  const bySubject = groupBy(regressions, ({ subject }) => subject);
  const byGroup = groupBy(regressions, ({ group }) => group);
  return batch.flatMap((group): FailedFix[] => {
    const [regression] = byGroup.get(group) ?? [];
    if (regression) return group.violations.map((violation) => ({ violation, regression }));
    if (!byGroup.has(undefined)) return [];
    const attributed = attribute(group, bySubject, batch.length === 1 ? regressions[0] : undefined);
    const amended = attributed.length > 0 ? withTolerations(group, bySubject, optionsOf) : undefined;
    return attributed.map((failed) => ({ ...failed, amended }));
  });
}
