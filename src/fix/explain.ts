import type { Context } from '../analysis/context.ts';
import { type Analysis, type Explained, type Judgement, type Violation, wantsFix } from '../model/analysis.ts';
import type { CollectedWithProbes } from '../probe/collect.ts';
import { locate } from '../probe/lines/locate.ts';
import { orElse } from '../support/debug.ts';
import { withNamespaceAdvice, withPatchAdvice } from './circumstances.ts';
import { withLaterTags } from './later-tags.ts';
import type { FixScope } from './proposals/types.ts';
import { attachFixes, findFixes } from './search.ts';
import { screenAdvice } from './verify/advice.ts';
import type { FixOutcomes } from './verify/rounds.ts';

interface Explanation {
  /** With each violation's line, and its verified fix or the reason why it has none. */
  analysis: Analysis<Explained>;
  /** For `fix`, which combines them: the changes behind those fixes, by the violations of `located`. */
  outcomes: FixOutcomes;
  located: Analysis<Explained>;
}

/** A toleration or a selector is added through the placement values, wherever the finding stands. */
const needsLine = (own: Violation) =>
  wantsFix(own) && (!!own.audited || own.remedies.some((remedy) => 'path' in remedy));

/** Finds each violation's line, and then a fix for it. A fix is tried by collecting and judging the edited source. */
export async function explain(
  { probes, ...collected }: CollectedWithProbes,
  judgement: Judgement,
  context: Context,
  scope: FixScope = {},
): Promise<Explanation> {
  const { fixes, cwd, traceValues } = context.settings;
  const remedied: Violation[] = fixes ? await withLaterTags(judgement.violations, context) : judgement.violations;
  const advised = await withNamespaceAdvice(await screenAdvice(remedied, context), context);
  const lines = await locate(advised, collected.source, context, scope.onlyLinesToFix ? needsLine : undefined);
  const located = { ...collected, ...judgement, violations: lines };
  const none: FixOutcomes = new Map();
  const outcomes = fixes ? await orElse('fixes', none, () => findFixes(located, probes, context, scope)) : none;
  const fixed = attachFixes(located, outcomes, cwd);
  const violations = fixed.violations.map((own) => withPatchAdvice(own, traceValues));
  return { analysis: { ...fixed, violations }, outcomes, located };
}
