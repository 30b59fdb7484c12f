import { readFileSync } from 'node:fs';
import { assess } from '../../assess.ts';
import type { OpenSource } from '../../source/types.ts';
import type { Assessment, Detection, Run } from '../../types.ts';
import { attachFixes } from '../attach.ts';
import { decodeForEditing } from '../encoding.ts';
import { investigate } from '../investigate.ts';
import { type Texts, textsAfter } from '../patch/documents.ts';
import { independent, proposalsFrom, tryTogether } from '../trial/rounds.ts';
import type { Answers } from '../trial/shortlist.ts';
import { withTexts } from '../trial/trial.ts';
import type { Patch, Proposal } from '../types.ts';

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
  released: string[];
}

export interface Plan {
  /** With the changes for earlier sources. */
  draft: Draft;
  steps: Step[];
  /** The source once the draft is written. */
  left: Assessment;
}

/** Says whether other sources can live with these files. */
export type Consent = (draft: Draft) => Promise<boolean>;

/** Each patch holds alone. Of those that do not hold together, the rest wait for the next pass. */
async function combine(assessment: Assessment, proposals: Proposal[], run: Run): Promise<Proposal[]> {
  if (proposals.length < 2) return proposals;
  const { harms, clears } = await tryTogether(assessment, proposals, run);
  if (harms.length === 0 && proposals.every(({ detections }) => detections.every(clears))) return proposals;
  return combine(assessment, proposals.slice(0, proposals.length >> 1), run);
}

function verified(answers: Answers): Proposal[] {
  const wishes = [...answers].filter((answer): answer is [Detection, Patch] => 'id' in answer[1]);
  return independent(proposalsFrom(wishes));
}

/** A copy's -f files lie in a scratch folder. */
function realFiles(source: OpenSource, copy: OpenSource): (file: string) => string {
  const filesOf = ({ scenarios }: OpenSource) => scenarios.flatMap(({ valueFiles }) => valueFiles);
  const [real, copied] = [filesOf(source), filesOf(copy)];
  return (file) => real[copied.indexOf(file)] ?? file;
}

async function pass(source: OpenSource, { texts, released }: Draft, run: Run): Promise<Plan> {
  return withTexts(source, texts, run, async (copy) => {
    const { located, answers } = await investigate(await assess(copy, run), run);
    const patches = (await combine(located, verified(answers), run)).map(({ patch }) => patch);
    const real = realFiles(source, copy);
    const changed = [...textsAfter(patches.flatMap(({ changes }) => changes))];
    return {
      draft: {
        texts: new Map([...texts, ...changed.map(([file, text]) => [real(file), text] as const)]),
        released: released.concat(patches.flatMap(({ releases }) => releases)),
      },
      steps: patches.map(({ description, changes }) => ({
        description,
        files: changes.map(({ document }) => real(document.file.path)),
      })),
      left: attachFixes(located, answers, run.settings.cwd),
    };
  });
}

/** Fixes a source in memory, on top of `draft`, until nothing is left that has a verified fix. */
export async function planFixes(open: OpenSource, draft: Draft, consent: Consent, run: Run): Promise<Plan> {
  const isFile = open.kind === 'manifest' && open.path !== '-';
  const source = isFile ? { ...open, text: decodeForEditing(readFileSync(open.path)).text } : open;
  let done: Omit<Plan, 'left'> = { draft, steps: [] };
  for (let passes = 1; ; passes++) {
    const next = await pass(source, done.draft, run);
    if (next.steps.length === 0 || passes === MAX_PASSES || !(await consent(next.draft)))
      return { ...done, left: next.left };
    done = { draft: next.draft, steps: done.steps.concat(next.steps) };
  }
}
