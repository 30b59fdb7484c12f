import { uniq } from 'es-toolkit';
import type { Violation } from '../../model/analysis.ts';
import { pathOfField, PLACEMENT_FIELDS } from '../../model/placement-fields.ts';
import type { Remedy } from '../../model/rule.ts';
import type { PlacementField, Workload } from '../../model/workload.ts';
import { asText, distinct, type KeyPath } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { constraintsAt } from './constraints.ts';
import type { Intent } from './types.ts';

export const NO_INTENT: Intent = { removedConstraints: [], fields: [], taints: [] };

/** A chart may select nodes through either, and one value often feeds both. */
const SELECTING: PlacementField[] = ['nodeSelector', 'affinity'];

/** The value behind a field may feed the same field of another kind of object, where the keys above differ. */
function lastKeys(path: KeyPath, workload?: Workload): string[] {
  const own = workload && startsWithKeys(path, workload.path) ? path.slice(workload.path.length) : path;
  return own.filter((key) => typeof key === 'string').slice(-2);
}

function fieldsOf(remedy: Remedy, { workload }: Violation): string[][] {
  if (!workload) return 'path' in remedy ? [lastKeys(remedy.path)] : [];
  const spellings = (field: PlacementField) => [[field], lastKeys(pathOfField(workload, field), workload)];
  if (!('path' in remedy))
    return remedy.action === 'tolerate' ? spellings('tolerations') : SELECTING.flatMap(spellings);
  const field = PLACEMENT_FIELDS.find((name) => startsWithKeys(remedy.path, pathOfField(workload, name)));
  if (!field) return [lastKeys(remedy.path, workload)];
  return field === 'tolerations' ? spellings(field) : SELECTING.flatMap(spellings);
}

export function intentOf(remedy: Remedy, violation: Violation): Intent {
  return {
    removedConstraints: constraintsAt(remedy, violation),
    fields: fieldsOf(remedy, violation),
    taints: remedy.action === 'tolerate' ? remedy.tolerations.flatMap(({ key }) => asText(key) || []) : [],
  };
}

export function joinIntents(intents: Intent[]): Intent {
  return {
    removedConstraints: uniq(intents.flatMap(({ removedConstraints }) => removedConstraints)),
    fields: distinct(intents.flatMap(({ fields }) => fields)),
    taints: uniq(intents.flatMap(({ taints }) => taints)),
    turnsOff: intents.length > 0 && intents.every(({ turnsOff }) => turnsOff),
  };
}
