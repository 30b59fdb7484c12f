import type { Diagnostic } from '../../model/analysis.ts';
import type { Remedy } from '../../model/rule.ts';
import { groupBy } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import type { OptionsOf } from '../proposals/types.ts';

/** Whether the remedy would give the corrected field the corrected value, alone or in a list. */
function includes(remedy: Remedy, correction: Remedy): boolean {
  if (remedy.action !== 'set' || correction.action !== 'set') return false;
  return startsWithKeys(correction.path, remedy.path) && [remedy.value].flat().includes(correction.value);
}

/** A pin that matches no node only for its spelling is corrected, rather than lifted or widened. */
export function spellingFirst(optionsOf: OptionsOf, diagnostics: Diagnostic[]): OptionsOf {
  const misspelt = diagnostics.filter(({ traits }) => traits.includes('corrects-spelling'));
  const byWorkload = groupBy(misspelt, ({ workload }) => workload);
  return (diagnostic) => {
    const corrections = byWorkload.get(diagnostic.workload)?.flatMap(({ remedies }) => remedies) ?? [];
    const apt = corrections.filter((correction) => diagnostic.remedies.some((remedy) => includes(remedy, correction)));
    return optionsOf({ ...diagnostic, remedies: [...apt, ...diagnostic.remedies] });
  };
}
