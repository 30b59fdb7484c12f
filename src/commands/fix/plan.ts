import { type Context, rulesOf } from '../../analysis/context.ts';
import { violationId } from '../../analysis/explored.ts';
import { judge } from '../../analysis/judge.ts';
import { explain } from '../../fix/explain.ts';
import { isForChart, passGate } from '../../fix/gate/gate.ts';
import { textsAfter } from '../../fix/proposals/edits.ts';
import type { FixGroup, FixProposal, FixScope } from '../../fix/proposals/types.ts';
import { type FixOutcomes, groupsFrom, independent } from '../../fix/verify/rounds.ts';
import type { Analysis, Explained, Violation } from '../../model/analysis.ts';
import { type OpenSource, variantOf } from '../../model/release.ts';
import type { Variant } from '../../model/variant.ts';
import { collect } from '../../probe/collect.ts';
import { openSource } from '../../sources/open.ts';
import { distinct } from '../../support/data.ts';
import type { Texts } from '../../support/files.ts';
import { decodeForEditing } from '../../support/text.ts';

/** One fix may open the way to another, and an object takes one fix a pass. */
const MAX_PASSES = 20;

/** A fix that is to be written. It keeps no render, since a run may have many sources. */
export interface Applied {
  /** Its source's name. */
  source: string;
  proposal: FixProposal;
  /** The files before its pass. */
  madeOn: Texts;
  /** The first finding that it clears, with that one's object and render. */
  finding: string;
  object: string;
  shownIn: { scenario?: string; variant?: Variant };
  /** All that exploring had found. */
  variants?: Variant[];
  isForChart: boolean;
  isAudited: boolean;
}

export interface FixesSoFar {
  /** The files as they would be written. */
  texts: Texts;
  applied: Applied[];
}

export interface FixPlan extends FixesSoFar {
  /** The source once they are written. */
  left: Analysis<Explained>;
}

export interface PlanOptions {
  unsafe?: boolean;
  scope?: FixScope;
}

/** The same for one violation before and after an edit. */
export const findingOf = (own: Violation) => `${violationId(own)} ${own.rendering?.release.scenario}`;

function appliedOf({ proposal, violations }: FixGroup, source: OpenSource, madeOn: Texts): Applied {
  const [first] = violations;
  return {
    source: source.name,
    proposal,
    madeOn,
    finding: findingOf(first),
    object: JSON.stringify(first.resource?.rendered.reference),
    shownIn: { scenario: first.rendering?.release.scenario, variant: variantOf(first.rendering?.release) },
    variants: source.variants,
    isForChart: isForChart(first),
    isAudited: violations.some(({ audited }) => audited),
  };
}

/** Each proposal holds alone. Of those that do not hold together, the rest wait for the next pass. */
async function combine(analysis: Analysis, groups: FixGroup[], context: Context): Promise<FixGroup[]> {
  const trials = distinct(groups.map(({ proposal }) => proposal.passedWith));
  const passedTogether = trials.length === 1 && trials[0]?.length === groups.length;
  if (groups.length < 2 || passedTogether) return groups;
  const { regressions, clears } = await passGate(analysis, groups, context);
  if (regressions.length === 0 && groups.every(({ violations }) => violations.every(clears))) return groups;
  return combine(analysis, groups.slice(0, groups.length >> 1), context);
}

/** The groups to write in this pass. */
function choose(analysis: Analysis, outcomes: FixOutcomes, unsafe: boolean, context: Context): Promise<FixGroup[]> {
  const wishes = [...outcomes].filter((answer): answer is [Violation, FixProposal] => 'id' in answer[1]);
  return combine(analysis, independent(groupsFrom(wishes.filter(([, { safe }]) => safe || unsafe))), context);
}

/** Fixes a source in memory, on top of `start`, until nothing is left that has a verified fix. */
export async function planFixes(
  open: OpenSource,
  start: Texts,
  options: PlanOptions,
  context: Context,
): Promise<FixPlan> {
  // A manifest is edited as it is spelled, even where a check reads it more leniently.
  const spelled =
    open.kind === 'manifest' ? [[open.path, decodeForEditing(open.files.read(open.path)).text] as const] : [];
  const source = { ...open, files: open.files.with(new Map(spelled)) };
  const applied: Applied[] = [];
  const scope = { ...options.scope, onlyLinesToFix: true };
  let texts = start;
  for (let passes = 1; ; passes++) {
    const collected = await collect(await openSource(source, context.settings, source.files.with(texts)), context);
    const judgement = judge(collected, context.around, await rulesOf(context));
    const { analysis, located, outcomes } = await explain(collected, judgement, context, scope);
    const groups = passes < MAX_PASSES ? await choose(located, outcomes, !!options.unsafe, context) : [];
    if (groups.length === 0) return { texts, applied, left: analysis };
    applied.push(...groups.map((group) => appliedOf(group, located.source, texts)));
    texts = new Map([...texts, ...textsAfter(groups.flatMap(({ proposal }) => proposal.changes))]);
  }
}
