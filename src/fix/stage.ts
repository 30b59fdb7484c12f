import { orElse } from '../locate/attempt.ts';
import { locate } from '../locate/locate.ts';
import type { Scenario } from '../source/types.ts';
import { readText } from '../support/files.ts';
import type { Assessment, Detection, Run } from '../types.ts';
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

async function withFixes(assessment: Assessment, run: Run): Promise<Assessment> {
  if (!assessment.detections.some((detection) => isProblem(detection) || wantsFix(detection)))
    return locate(assessment, run);
  return (await import('./investigate.ts')).withVerifiedFixes(assessment, run);
}

/** Gives each detection its line and a fix that was tried, and adds the findings that need probes. */
export async function locateAndFix(assessment: Assessment, run: Run): Promise<Assessment> {
  const [fixed, ignored] = await Promise.all([
    withFixes(assessment, run),
    orElse([], () => ignoredValues(assessment, run)),
  ]);
  return { ...fixed, detections: fixed.detections.concat(ignored) };
}
