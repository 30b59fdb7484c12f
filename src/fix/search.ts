import { memoize, partition } from 'es-toolkit';
import type { Context } from '../analysis/context.ts';
import { type Analysis, type Explained, type Violation, wantsFix } from '../model/analysis.ts';
import type { Remedy } from '../model/rule.ts';
import type { Probes } from '../probe/placement/types.ts';
import { groupBy } from '../support/data.ts';
import { startsWithKeys } from '../support/keys.ts';
import { auditedFixer } from './fixers/audited.ts';
import { kustomizationFixer } from './fixers/kustomization.ts';
import { manifestFixer } from './fixers/manifest.ts';
import { isRefusedPart, switchFixer } from './fixers/switch.ts';
import { templateFixer } from './fixers/template.ts';
import { valuesFixer } from './fixers/values.ts';
import { editsFor, pathOf } from './proposals/edits.ts';
import { NO_FIX, partProfiles } from './proposals/proposal.ts';
import { keepingSpelling } from './proposals/spelling.ts';
import type { Fixer, FixOption, FixProposal, FixScope, NoFixReason, OptionsOf } from './proposals/types.ts';
import { type FixOutcomes, searchFixes } from './verify/rounds.ts';
import { madeWhole } from './verify/whole.ts';

/** Whether the remedy would give the corrected field the corrected value, alone or in a list. */
function includes(remedy: Remedy, correction: Remedy): boolean {
  if (remedy.action !== 'set' || correction.action !== 'set') return false;
  return startsWithKeys(correction.path, remedy.path) && [remedy.value].flat().includes(correction.value);
}

/** A pin that matches no node only for its spelling is corrected, rather than lifted or widened. */
function spellingFirst(optionsOf: OptionsOf, violations: Violation[]): OptionsOf {
  const misspelt = violations.filter(({ rule }) => rule === 'unknown-arch');
  const byWorkload = groupBy(misspelt, ({ workload }) => workload);
  return (violation) => {
    const corrections = byWorkload.get(violation.workload)?.flatMap(({ remedies }) => remedies) ?? [];
    const apt = corrections.filter((correction) => violation.remedies.some((remedy) => includes(remedy, correction)));
    return optionsOf({ ...violation, remedies: [...apt, ...violation.remedies] });
  };
}

/** Their proposals are tried in this order. */
const FIXERS: Fixer[] = [valuesFixer, manifestFixer, kustomizationFixer, templateFixer, auditedFixer];

const UNVERIFIABLE: NoFixReason = { reason: 'none can be verified until every scenario renders' };
const NO_REPAIR: NoFixReason = { reason: 'no edit of the template is sure to be right' };
const NO_PLACE: NoFixReason = { reason: 'no line was found that could take the change' };

function withinScope(option: FixOption, { into, weakensNothing }: FixScope): FixOption {
  if (weakensNothing && 'id' in option && !option.safe && !option.intent.turnsOff) return { reason: 'it is unsafe' };
  const isOutside = into !== undefined && 'id' in option && option.changes.some((own) => pathOf(own) !== into);
  return isOutside ? { reason: "it takes more than a change to a chart's values" } : option;
}

/** Looks for a proposal for each violation. A template is changed only for those that nothing else clears. */
export async function findFixes(
  analysis: Analysis<Explained>,
  probes: Probes,
  context: Context,
  scope: FixScope = {},
): Promise<FixOutcomes> {
  const { violations, failures } = analysis;
  const isInScope = ({ level, audited }: Violation) =>
    (!scope.onlyErrors || level === 'error') && !(audited && scope.into);
  // The files in ci/ are the chart's tests, so a part that only they turn on is meant to be on.
  const fixtures = analysis.source.scenarios.flatMap(({ name, ciFile }) => (ciFile ? name : []));
  const mayGo = (own: Violation) => isRefusedPart(own) && !fixtures.includes(own.rendering?.release.scenario ?? '');
  const wanted = violations.filter((own) => (wantsFix(own) || mayGo(own)) && isInScope(own));
  const [audited, shown] = partition(wanted, (own) => own.audited !== undefined);
  if (wanted.length === 0 || failures.length > 0)
    return new Map(shown.filter(wantsFix).map((violation) => [violation, UNVERIFIABLE]));
  const fixers = FIXERS.map((fixer) => fixer(wanted.filter(wantsFix), probes, scope, context));
  const switches = switchFixer(wanted, probes, scope, context);
  const optionsOf: OptionsOf = (violation) =>
    [...(wantsFix(violation) ? fixers : []), ...(mayGo(violation) ? [switches] : [])]
      .flatMap((propose) => propose(violation))
      .map((option) => withinScope(keepingSpelling(option, violation), scope));
  // A repair of what the audit found may touch a helper that every pod uses, so it shares no trial with other fixes.
  const search = async (own: Violation[]) =>
    madeWhole(await searchFixes(analysis, own, spellingFirst(optionsOf, own), context), analysis, context);
  const [outcomes, repairs] = await Promise.all([search(shown), search(audited)]);
  const answerTo = (own: Violation): FixOption | undefined => {
    if (!own.audited) return outcomes.get(own) ?? (wantsFix(own) ? NO_PLACE : undefined);
    const repair = repairs.get(own) ?? NO_REPAIR;
    // Our way to repair a template may fail where the advice to repair it holds.
    return 'id' in repair ? repair : { reason: repair.reason };
  };
  const answers: FixOutcomes = new Map();
  for (const own of wanted) {
    const answer = answerTo(own);
    if (answer) answers.set(own, answer);
  }
  return answers;
}

/** Advice must not ask for the change that was just refused. */
function adviceDespite({ isHarmful, profile }: NoFixReason, violation: Violation): string | undefined {
  if (profile !== undefined && profile !== violation.profile) return partProfiles(violation.profile, profile);
  return isHarmful ? undefined : violation.advice;
}

/** Gives each violation its verified fix, or says why there is none. */
export function attachFixes(analysis: Analysis<Explained>, outcomes: FixOutcomes, cwd: string): Analysis<Explained> {
  const fixOf = memoize(({ description, remark, safe, changes }: FixProposal) => ({
    description: remark ? `${description}. ${remark}` : description,
    safe,
    edits: editsFor(changes, cwd),
  }));
  const answered = (violation: Explained): Explained => {
    const answer = outcomes.get(violation);
    if (!answer) return violation;
    if ('id' in answer) return { ...violation, fix: fixOf(answer) };
    const details = [...violation.details, `${NO_FIX} ${answer.reason}.`];
    return { ...violation, details, advice: adviceDespite(answer, violation) };
  };
  return { ...analysis, violations: analysis.violations.map(answered) };
}
