import { startsWithKeys } from '../../chart/keys.ts';
import type { Remedy } from '../../policy/types.ts';
import { groupBy } from '../../support/data.ts';
import type { Detection } from '../../types.ts';
import type { OptionsOf } from './options.ts';

const MISSPELLING = 'unknown-arch';

/** Whether the remedy would give the corrected field the corrected value, alone or in a list. */
function includes(remedy: Remedy, correction: Remedy): boolean {
  if (remedy.action !== 'set' || correction.action !== 'set') return false;
  return startsWithKeys(correction.path, remedy.path) && [remedy.value].flat().includes(correction.value);
}

/** A pin that matches no node only for its spelling is corrected, rather than lifted or widened. */
export function spellingFirst(optionsOf: OptionsOf, detections: Detection[]): OptionsOf {
  const misspelt = detections.filter(({ rule }) => rule === MISSPELLING);
  const byWorkload = groupBy(misspelt, ({ workload }) => workload);
  return (detection) => {
    const corrections = byWorkload.get(detection.workload)?.flatMap(({ remedies }) => remedies) ?? [];
    const apt = corrections.filter((correction) => detection.remedies.some((remedy) => includes(remedy, correction)));
    return optionsOf({ ...detection, remedies: [...apt, ...detection.remedies] });
  };
}
