import { memoize } from '../support/data.ts';
import type { Assessment, Detection, Run } from '../types.ts';
import { editsFor } from './patch/documents.ts';
import { optionsFor } from './patch/options.ts';
import { spellingFirst } from './patch/spelling.ts';
import { searchFixes } from './trial/rounds.ts';
import type { Answers } from './trial/shortlist.ts';
import type { Patch, Probes, Refusal } from './types.ts';
import { wantsFix } from './wanted.ts';
import { NO_FIX, partProfiles } from './wording.ts';

const UNVERIFIABLE: Refusal = { reason: 'none can be verified until every scenario renders' };

/** Looks for a patch for each detection. */
export async function findFixes(assessment: Assessment, probes: Probes, run: Run): Promise<Answers> {
  const { source, detections, failures } = assessment;
  const wanted = detections.filter(wantsFix);
  if (wanted.length === 0 || failures.length > 0) return new Map(wanted.map((detection) => [detection, UNVERIFIABLE]));
  const optionsOf = await optionsFor(source, wanted, probes, run.settings.limits);
  return optionsOf ? searchFixes(assessment, wanted, spellingFirst(optionsOf, wanted), run) : new Map();
}

/** Advice must not ask for the change that was just refused. */
function adviceDespite({ isHarmful, profile }: Refusal, detection: Detection): string | undefined {
  if (profile !== undefined && profile !== detection.profile) return partProfiles(detection.profile, profile);
  return isHarmful ? undefined : detection.advice;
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
      advice: adviceDespite(answer, detection),
    };
  };
  return { ...assessment, detections: assessment.detections.map(answered) };
}
