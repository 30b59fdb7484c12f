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
function attribute(
  group: FixGroup,
  regressionsBySubject: RegressionsBySubject,
  ifAlone?: Regression,
): [Diagnostic, NoFixReason][] {
  const own = subjectsOf(group).map((subject) => regressionsBySubject.get(subject)?.[0]);
  const regression = own.find(Boolean) ?? ifAlone;
  if (!regression) return [];
  return group.diagnostics.map((diagnostic, index) => [
    diagnostic,
    own[index] ?? { ...regression, profile: undefined },
  ]);
}

/**
 * A selector that matches no pool hides that pool's taints. This is the proposal with the tolerations
 * that it uncovers.
 */
function withTolerations(
  group: FixGroup,
  regressionsBySubject: RegressionsBySubject,
  optionsOf: OptionsOf,
): FixProposal | undefined {
  const additions: FixProposal[] = [];
  for (const [subject, diagnostics] of groupBy(group.diagnostics, subjectOfDiagnostic)) {
    for (const { profile, remedies = [] } of regressionsBySubject.get(subject) ?? []) {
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

export function failedFixsIn(batch: FixGroup[], regressions: Regression[], optionsOf: OptionsOf): FailedFix[] {
  const bySubject = groupBy(regressions, ({ subject }) => subject);
  return batch.flatMap((group) => {
    const attributed = attribute(group, bySubject, batch.length === 1 ? regressions[0] : undefined);
    const amended = attributed.length > 0 ? withTolerations(group, bySubject, optionsOf) : undefined;
    return attributed.map(([diagnostic, regression]) => ({ diagnostic, regression, amended }));
  });
}
