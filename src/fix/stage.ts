import { locate } from '../locate/locate.ts';
import type { Assessment, Run } from '../types.ts';

/** Gives each detection its line and a fix that was tried, and adds the findings that need probes. */
export function locateAndFix(assessment: Assessment, run: Run): Promise<Assessment> {
  return locate(assessment, run);
}
