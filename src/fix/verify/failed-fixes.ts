import type { Diagnostic } from '../../model/analysis.ts';
import { groupBy } from '../../support/data.ts';
import { joined } from '../proposals/proposal.ts';
import type { FixGroup, FixProposal, NoFixReason, OptionsOf } from '../proposals/types.ts';
import { type Regression, subjectOf } from './trial.ts';

/** A diagnostic whose proposal did harm. */
interface FailedFix {
  diagnostic: Diagnostic;
  regression: NoFixReason;
  /** The proposal with what may undo that harm. */
  amended?: FixProposal;
}

type RegressionsBySubject = Map<Regression['subject'], Regression[]>;

const subjectOfDiagnostic = ({ rendering, resource }: Diagnostic) => subjectOf(rendering, resource?.rendered);
export const subjectsOf = ({ diagnostics }: FixGroup) => diagnostics.map(subjectOfDiagnostic);

/** The diagnostics whose proposal must have done harm, each with the harm that is nearest to it. */
function attribute(group: FixGroup, bySubject: RegressionsBySubject, ifAlone?: Regression): FailedFix[] {
  const own = subjectsOf(group).map((subject) => bySubject.get(subject)?.[0]);
  const first = own.find(Boolean) ?? ifAlone;
  if (!first) return [];
  const shared = { ...first, profile: undefined };
  return group.diagnostics.map((diagnostic, index) => ({ diagnostic, regression: own[index] ?? shared }));
}

/** A selector that matches no pool hides that pool's taints. This is the proposal with the tolerations for those. */
function withTolerations(group: FixGroup, bySubject: RegressionsBySubject, optionsOf: OptionsOf) {
  const additions: FixProposal[] = [];
  for (const [subject, diagnostics] of groupBy(group.diagnostics, subjectOfDiagnostic)) {
    for (const { profile, remedies = [] } of bySubject.get(subject) ?? []) {
      const diagnostic = diagnostics.find((own) => own.profile === profile);
      const tolerating = remedies.filter(({ action }) => action === 'tolerate');
      const addition =
        diagnostic && optionsOf({ ...diagnostic, remedies: tolerating }).find((option) => 'id' in option);
      if (!addition) return undefined;
      additions.push(addition);
    }
  }
  const proposal = joined([group.proposal, ...additions]);
  return proposal.id === group.proposal.id ? undefined : proposal;
}

export function failedFixesIn(batch: FixGroup[], regressions: Regression[], optionsOf: OptionsOf): FailedFix[] {
  const bySubject = groupBy(regressions, ({ subject }) => subject);
  return batch.flatMap((group) => {
    const attributed = attribute(group, bySubject, batch.length === 1 ? regressions[0] : undefined);
    const amended = attributed.length > 0 ? withTolerations(group, bySubject, optionsOf) : undefined;
    return attributed.map((failed) => ({ ...failed, amended }));
  });
}
