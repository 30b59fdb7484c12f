import type { Context } from '../../analysis/analyze.ts';
import { attachFixes } from '../../fix/search.ts';
import { textsAfter } from '../../fix/proposals/edits.ts';
import type { FixGroup, FixProposal } from '../../fix/proposals/types.ts';
import { groupsFrom, independent, tryTogether, type FixOutcomes } from '../../fix/verify/rounds.ts';
import { analyzeWith } from '../../fix/verify/trial.ts';
import type { Analysis, Diagnostic } from '../../model/analysis.ts';
import type { OpenSource } from '../../model/release.ts';
import type { Texts } from '../../support/files.ts';
import { decodeForEditing } from '../../support/text.ts';
import { locateAndFix } from '../run/locate-and-fix.ts';

/** One fix may open the way to another, and an object takes one fix a pass. */
const MAX_PASSES = 20;

export interface Step {
  /** Absolute. */
  files: string[];
  description: string;
}

/** The files as they would be written, and the constraints that pods are meant to lose by them. */
export interface Draft {
  texts: Texts;
  removedConstraints: string[];
}

export interface Plan {
  /** With the changes for earlier sources. */
  draft: Draft;
  steps: Step[];
  /** The source once the draft is written. */
  left: Analysis;
}

/** Says whether other sources can live with these files. */
export type OtherSourcesCheck = (draft: Draft) => Promise<boolean>;

/** Each proposal holds alone. Of those that do not hold together, the rest wait for the next pass. */
async function combine(analysis: Analysis, groups: FixGroup[], context: Context): Promise<FixGroup[]> {
  if (groups.length < 2) return groups;
  const { regressions, clears } = await tryTogether(analysis, groups, context);
  if (regressions.length === 0 && groups.every(({ diagnostics }) => diagnostics.every(clears))) return groups;
  return combine(analysis, groups.slice(0, groups.length >> 1), context);
}

function verified(outcomes: FixOutcomes): FixGroup[] {
  const wishes = [...outcomes].filter((answer): answer is [Diagnostic, FixProposal] => 'id' in answer[1]);
  return independent(groupsFrom(wishes));
}

async function pass(source: OpenSource, { texts, removedConstraints }: Draft, context: Context): Promise<Plan> {
  const { located, outcomes } = await locateAndFix(await analyzeWith(source, texts, context), context);
  const proposals = (await combine(located, verified(outcomes), context)).map(({ proposal }) => proposal);
  return {
    draft: {
      texts: new Map([...texts, ...textsAfter(proposals.flatMap(({ changes }) => changes))]),
      removedConstraints: removedConstraints.concat(proposals.flatMap((proposal) => proposal.removedConstraints)),
    },
    steps: proposals.map(({ description, changes }) => ({
      description,
      files: changes.flatMap(({ document }) => document.file.path ?? []),
    })),
    left: attachFixes(located, outcomes, context.settings.cwd),
  };
}

/** Fixes a source in memory, on top of `draft`, until nothing is left that has a verified fix. */
export async function planFixes(open: OpenSource, draft: Draft, suitsOthers: OtherSourcesCheck, context: Context) {
  // A manifest is edited as it is spelled, even where a check reads it more leniently.
  const spelled =
    open.kind === 'manifest' ? [[open.path, decodeForEditing(open.files.read(open.path)).text] as const] : [];
  const source = { ...open, files: open.files.with(new Map(spelled)) };
  let done: Omit<Plan, 'left'> = { draft, steps: [] };
  for (let passes = 1; ; passes++) {
    const next = await pass(source, done.draft, context);
    if (next.steps.length === 0 || passes === MAX_PASSES || !(await suitsOthers(next.draft)))
      return { ...done, left: next.left };
    done = { draft: next.draft, steps: done.steps.concat(next.steps) };
  }
}
