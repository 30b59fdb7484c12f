import { memoize } from '../support/data.ts';
import type { Assessment, Detection, Run } from '../types.ts';
import { editsFor } from './patch/documents.ts';
import { optionsFor } from './patch/options.ts';
import { type Answers, searchFixes } from './trial/rounds.ts';
import type { Patch, Probes } from './types.ts';
import { wantsFix } from './wanted.ts';
import { NO_FIX } from './wording.ts';

/** Looks for a patch for each detection. Where a scenario does not render, none can be verified. */
export async function findFixes(assessment: Assessment, probes: Probes, run: Run): Promise<Answers> {
  const wanted = assessment.failures.length > 0 ? [] : assessment.detections.filter(wantsFix);
  const optionsOf =
    wanted.length > 0 ? await optionsFor(assessment.source, wanted, probes, run.settings.limits) : undefined;
  return optionsOf ? searchFixes(assessment, wanted, optionsOf, run) : new Map();
}

/** Gives each detection its verified fix, or says why there is none. */
export function attachFixes(assessment: Assessment, answers: Answers, cwd: string): Assessment {
  const fixOf = memoize(({ description, changes }: Patch) => ({ description, edits: editsFor(changes, cwd) }));
  const answered = (detection: Detection): Detection => {
    const answer = answers.get(detection);
    if (!answer) return detection;
    if ('id' in answer) return { ...detection, fix: fixOf(answer) };
    return {
      ...detection,
      details: [...detection.details, `${NO_FIX} ${answer.reason}.`],
      advice: answer.isHarmful ? undefined : detection.advice,
    };
  };
  return { ...assessment, detections: assessment.detections.map(answered) };
}
