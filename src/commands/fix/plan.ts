import { readFileSync } from 'node:fs';
import { analyze } from '../../analysis/analyze.ts';
import { attachFixes } from '../../fix/attach.ts';
import { type Texts, textsAfter } from '../../fix/proposals/edits.ts';
import type { FixGroup, FixProposal } from '../../fix/proposals/types.ts';
import type { FixOutcomes } from '../../fix/verify/queue.ts';
import { groupsFrom, independent, tryTogether } from '../../fix/verify/rounds.ts';
import { withTexts } from '../../fix/verify/trial.ts';
import type { Analysis, Context, Diagnostic } from '../../model/analysis.ts';
import type { OpenSource } from '../../model/source.ts';
import { decodeForEditing } from '../../support/text.ts';
import { investigate } from '../investigate.ts';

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

/** A copy's -f files lie in a scratch folder. */
function realFiles(source: OpenSource, copy: OpenSource): (file: string) => string {
  const filesOf = ({ scenarios }: OpenSource) => scenarios.flatMap(({ valueFiles }) => valueFiles);
  const [real, copied] = [filesOf(source), filesOf(copy)];
  return (file) => real[copied.indexOf(file)] ?? file;
}

async function pass(source: OpenSource, { texts, removedConstraints }: Draft, context: Context): Promise<Plan> {
  return withTexts(source, texts, context, async (copy) => {
    const { located, outcomes } = await investigate(await analyze(copy, context), context);
    const proposals = (await combine(located, verified(outcomes), context)).map(({ proposal }) => proposal);
    const real = realFiles(source, copy);
    const changed = [...textsAfter(proposals.flatMap(({ changes }) => changes))];
    return {
      draft: {
        texts: new Map([...texts, ...changed.map(([file, text]) => [real(file), text] as const)]),
        removedConstraints: removedConstraints.concat(
          proposals.flatMap(({ removedConstraints }) => removedConstraints),
        ),
      },
      steps: proposals.map(({ description, changes }) => ({
        description,
        files: changes.map(({ document }) => real(document.file.path)),
      })),
      left: attachFixes(located, outcomes, context.settings.cwd),
    };
  });
}

/** Fixes a source in memory, on top of `draft`, until nothing is left that has a verified fix. */
export async function planFixes(
  open: OpenSource,
  draft: Draft,
  suitsOthers: OtherSourcesCheck,
  context: Context,
): Promise<Plan> {
  const isFile = open.kind === 'manifest' && open.path !== '-';
  const source = isFile ? { ...open, text: decodeForEditing(readFileSync(open.path)).text } : open;
  let done: Omit<Plan, 'left'> = { draft, steps: [] };
  for (let passes = 1; ; passes++) {
    const next = await pass(source, done.draft, context);
    if (next.steps.length === 0 || passes === MAX_PASSES || !(await suitsOthers(next.draft)))
      return { ...done, left: next.left };
    done = { draft: next.draft, steps: done.steps.concat(next.steps) };
  }
}
