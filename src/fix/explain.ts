import { type Context, judged } from '../analysis/context.ts';
import {
  type Analysis,
  type Collected,
  type Explained,
  type Judgement,
  type Violation,
  wantsFix,
} from '../model/analysis.ts';
import { locate } from '../probe/lines/locate.ts';
import { knobsOf } from '../probe/placement/knobs.ts';
import { probePlacementValues } from '../probe/placement/reach.ts';
import type { Probes } from '../probe/placement/types.ts';
import { orElse } from '../support/debug.ts';
import { meanwhile } from '../support/tools/run.ts';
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

async function withLines(analysis: Analysis, context: Context, scope: FixScope): Promise<Analysis<Explained>> {
  const { source, violations } = analysis;
  const remedied = context.settings.fixes ? await withLaterTags(violations, context) : violations;
  const advised = await withNamespaceAdvice(await screenAdvice(remedied, context), context);
  return {
    ...analysis,
    violations: await locate(advised, source, context, scope.onlyLinesToFix ? needsLine : undefined),
  };
}

/** Which values place a pod is worth its renders only where a pod has a problem. */
async function probe(violations: Violation[], context: Context): Promise<Probes> {
  if (!context.settings.traceValues) return new Map();
  return orElse<Probes>('placement values', new Map(), () => probePlacementValues(violations, context));
}

/** Finds each violation's line, and then a fix for it. A fix is tried by collecting and judging the edited source. */
export async function explain(
  collected: Collected,
  judgement: Judgement,
  context: Context,
  scope: FixScope = {},
): Promise<Explanation> {
  const { fixes, cwd, traceValues } = context.settings;
  const [first, probes] = await Promise.all([
    withLines({ ...collected, ...judgement }, context, scope),
    meanwhile(() => probe(judgement.violations, context)),
  ]);
  // The rules have more to say of a pod that no value reaches. Its lines are mostly in the renders just made.
  const knobs = await knobsOf(judgement.violations, probes, context);
  const located =
    knobs.size > 0 ? await withLines(await judged({ ...collected, knobs }, context), context, scope) : first;
  const none: FixOutcomes = new Map();
  const outcomes = fixes ? await orElse('fixes', none, () => findFixes(located, probes, context, scope)) : none;
  const fixed = attachFixes(located, outcomes, cwd);
  const violations = fixed.violations.map((own) => withPatchAdvice(own, traceValues));
  return { analysis: { ...fixed, violations }, outcomes, located };
}
