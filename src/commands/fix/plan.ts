import { type Context, rulesOf } from '../../analysis/analyze.ts';
import { judge } from '../../analysis/judge.ts';
import { explain } from '../../fix/explain.ts';
import { fileOf, textsAfter } from '../../fix/proposals/edits.ts';
import { joinIntents } from '../../fix/proposals/intent.ts';
import { describeChanges } from '../../fix/proposals/proposal.ts';
import type { FixGroup, FixProposal, FixScope, Intent } from '../../fix/proposals/types.ts';
import { type FixOutcomes, groupsFrom, independent, tryTogether } from '../../fix/verify/rounds.ts';
import type { Analysis, Explained, Violation } from '../../model/analysis.ts';
import type { OpenSource } from '../../model/release.ts';
import { collect } from '../../probe/collect.ts';
import { openSource } from '../../sources/open.ts';
import { groupBy } from '../../support/data.ts';
import type { Texts } from '../../support/files.ts';
import { decodeForEditing } from '../../support/text.ts';

/** One fix may open the way to another, and an object takes one fix a pass. */
const MAX_PASSES = 20;

/** What a fix does to one file. */
export interface Step {
  /** Absolute. */
  file: string;
  description: string;
}

export interface Plan {
  /** The files as they would be written, with the changes for earlier sources. */
  texts: Texts;
  steps: Step[];
  /** The source once they are written. */
  left: Analysis<Explained>;
}

/** Says what another source would suffer if the files went from one state to the other. */
export type Objection = (before: Texts, after: Texts, intent: Intent) => Promise<string | undefined>;

export interface PlanOptions {
  unsafe?: boolean;
  scope?: FixScope;
  objection?: Objection;
}

const withChanges = (texts: Texts, groups: FixGroup[]): Texts =>
  new Map([...texts, ...textsAfter(groups.flatMap(({ proposal }) => proposal.changes))]);

function stepsOf({ changes, remark }: FixProposal): Step[] {
  return [...groupBy(changes, (change) => fileOf(change).path ?? '')].map(([file, own]) => ({
    file,
    description: [describeChanges(own), remark].filter(Boolean).join('. '),
  }));
}

/** Each proposal holds alone. Of those that do not hold together, the rest wait for the next pass. */
async function combine(analysis: Analysis, groups: FixGroup[], context: Context): Promise<FixGroup[]> {
  if (groups.length < 2) return groups;
  const { regressions, clears } = await tryTogether(analysis, groups, context);
  if (regressions.length === 0 && groups.every(({ violations }) => violations.every(clears))) return groups;
  return combine(analysis, groups.slice(0, groups.length >> 1), context);
}

/** The groups to write in this pass. One that harms another source is withdrawn from `outcomes`. */
async function choose(
  analysis: Analysis,
  outcomes: FixOutcomes,
  texts: Texts,
  options: PlanOptions,
  context: Context,
): Promise<FixGroup[]> {
  const wishes = [...outcomes].filter((answer): answer is [Violation, FixProposal] => 'id' in answer[1]);
  const allowed = groupsFrom(wishes).filter(({ proposal }) => proposal.safe || options.unsafe);
  const groups = await combine(analysis, independent(allowed), context);
  const objectionTo = (own: FixGroup[]) =>
    options.objection?.(texts, withChanges(texts, own), joinIntents(own.map(({ proposal }) => proposal.intent)));
  if (groups.length === 0 || !(await objectionTo(groups))) return groups;
  for (const group of groups) {
    const reason = await objectionTo([group]);
    if (!reason) return [group];
    for (const violation of group.violations) outcomes.set(violation, { reason });
  }
  return choose(analysis, outcomes, texts, options, context);
}

/** Fixes a source in memory, on top of `start`, until nothing is left that has a verified fix. */
export async function planFixes(open: OpenSource, start: Texts, options: PlanOptions, context: Context): Promise<Plan> {
  // A manifest is edited as it is spelled, even where a check reads it more leniently.
  const spelled =
    open.kind === 'manifest' ? [[open.path, decodeForEditing(open.files.read(open.path)).text] as const] : [];
  const source = { ...open, files: open.files.with(new Map(spelled)) };
  const steps: Step[] = [];
  let texts = start;
  for (let passes = 1; ; passes++) {
    const collected = await collect(await openSource(source, context.settings, source.files.with(texts)), context);
    const judgement = judge(collected, context.around, await rulesOf(context));
    const { analysis, located, outcomes } = await explain(collected, judgement, context, options.scope);
    const groups = passes < MAX_PASSES ? await choose(located, outcomes, texts, options, context) : [];
    if (groups.length === 0) return { texts, steps, left: analysis };
    texts = withChanges(texts, groups);
    steps.push(...groups.flatMap(({ proposal }) => stepsOf(proposal)));
  }
}
