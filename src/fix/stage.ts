import { orElse } from '../locate/attempt.ts';
import { locate } from '../locate/locate.ts';
import type { Scenario } from '../source/types.ts';
import { readText } from '../support/files.ts';
import type { Assessment, Detection, Run } from '../types.ts';
import type { Answers } from './trial/rounds.ts';
import type { Probes } from './types.ts';
import { isProblem, wantsFix } from './wanted.ts';

const PLACEMENT_WORD = /node[_-]?selector|toleration|affinity/i;

function givesPlacement({ valueFiles, set, setString }: Scenario): boolean {
  return [...set, ...setString, ...valueFiles.map((file) => readText(file))].some((text) => PLACEMENT_WORD.test(text));
}

async function ignoredValues(assessment: Assessment, run: Run): Promise<Detection[]> {
  const { source, failures } = assessment;
  if (source.kind !== 'chart' || failures.length > 0 || !source.scenarios.some(givesPlacement)) return [];
  return (await import('./knobs/ignored.ts')).givenValueFindings(assessment, run);
}

/** Finds lines and knobs side by side, then tries patches. The answers are keyed by the detections of `located`. */
export async function investigate(assessment: Assessment, run: Run) {
  const [{ screenAdvice }, { probeKnobs }, { findFixes }] = await Promise.all([
    import('./advice.ts'),
    import('./knobs/probe.ts'),
    import('./attach.ts'),
  ]);
  const [located, probes] = await Promise.all([
    screenAdvice(assessment, run).then((screened) => locate(screened, run)),
    orElse<Probes>(new Map(), () => probeKnobs(assessment, run)),
  ]);
  return { located, probes, answers: await orElse<Answers>(new Map(), () => findFixes(located, probes, run)) };
}

async function withFixes(assessment: Assessment, run: Run): Promise<Assessment> {
  if (!assessment.detections.some((detection) => isProblem(detection) || wantsFix(detection)))
    return locate(assessment, run);
  const { located, probes, answers } = await investigate(assessment, run);
  const [{ attachFixes }, { knobFindings }] = await Promise.all([import('./attach.ts'), import('./knobs/missing.ts')]);
  const fixed = attachFixes(located, answers, run.settings.cwd);
  return { ...fixed, detections: fixed.detections.concat(await knobFindings(fixed, probes, run)) };
}

/** Gives each detection its line and a fix that was tried, and adds the findings that need probes. */
export async function locateAndFix(assessment: Assessment, run: Run): Promise<Assessment> {
  const [fixed, ignored] = await Promise.all([
    withFixes(assessment, run),
    orElse([], () => ignoredValues(assessment, run)),
  ]);
  return { ...fixed, detections: fixed.detections.concat(ignored) };
}
