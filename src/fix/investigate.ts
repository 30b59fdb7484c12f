import { loadChartTree } from '../chart/tree.ts';
import { withWorkbench } from '../chart/workbench.ts';
import { orElse } from '../locate/attempt.ts';
import { locate } from '../locate/locate.ts';
import type { Assessment, Detection, Run } from '../types.ts';
import { screenAdvice } from './advice.ts';
import { attachFixes, findFixes } from './attach.ts';
import { knobFindings } from './knobs/missing.ts';
import { probeKnobs } from './knobs/probe.ts';
import type { Answers } from './trial/shortlist.ts';
import type { Probes } from './types.ts';
import { wantsFix } from './wanted.ts';

interface Investigation {
  located: Assessment;
  probes: Probes;
  /** Keyed by the detections of `located`. */
  answers: Answers;
}

/** What is added goes through a knob; what is changed or removed, through the value that it came from. */
function needsOrigin(detection: Detection): boolean {
  return wantsFix(detection) && detection.remedies.some((remedy) => 'path' in remedy);
}

/** Knobs are probed first, so that a patch can be tried while the lines are still being found. */
async function search(assessment: Assessment, run: Run): Promise<Investigation> {
  const probing = orElse<Probes>(new Map(), () => probeKnobs(assessment, run));
  const screening = screenAdvice(assessment, run);
  const locating = screening.then((screened) => locate(screened, run));
  const basis = assessment.detections.some(needsOrigin) ? locating : screening;
  const trying = Promise.all([basis, probing]).then(async ([known, probes]) => {
    const answers = await orElse<Answers>(new Map(), () => findFixes(known, probes, run));
    return known.detections.map((detection) => answers.get(detection));
  });
  const [located, probes, inOrder] = await Promise.all([locating, probing, trying]);
  const answers = located.detections.flatMap((own, index) => (inOrder[index] ? [[own, inOrder[index]] as const] : []));
  return { located, probes, answers: new Map(answers) };
}

/** Finds lines and knobs, and tries patches, all on one workbench. */
export async function investigate(assessment: Assessment, run: Run): Promise<Investigation> {
  const { source } = assessment;
  const tree = source.kind === 'chart' && (await orElse(undefined, () => loadChartTree(source)));
  return tree ? withWorkbench(tree, run.settings, () => search(assessment, run)) : search(assessment, run);
}

/** The detections with their lines and fixes, and those that only the probes reveal. */
export async function withVerifiedFixes(assessment: Assessment, run: Run): Promise<Assessment> {
  const { located, probes, answers } = await investigate(assessment, run);
  const fixed = attachFixes(located, answers, run.settings.cwd);
  return { ...fixed, detections: fixed.detections.concat(await knobFindings(fixed, probes, run)) };
}
