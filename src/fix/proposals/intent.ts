import { uniq } from 'es-toolkit';
import type { Diagnostic } from '../../model/analysis.ts';
import { pathOfField, PLACEMENT_FIELDS } from '../../model/placement-fields.ts';
import type { Remedy } from '../../model/rule.ts';
import { asText, distinct } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { constraintsAt } from './constraints.ts';
import type { Intent } from './types.ts';

/** A chart may select nodes through either, and one value often feeds both. */
const SELECTING = [['nodeSelector'], ['affinity']];

function fieldsOf(remedy: Remedy, { workload }: Diagnostic): string[][] {
  if (!('path' in remedy)) return remedy.action === 'tolerate' ? [['tolerations']] : SELECTING;
  const { path } = remedy;
  const field = workload && PLACEMENT_FIELDS.find((name) => startsWithKeys(path, pathOfField(workload, name)));
  if (field) return field === 'tolerations' ? [[field]] : SELECTING;
  // The value behind it may feed the same field of another kind of object, where the keys above differ.
  const own = workload && startsWithKeys(path, workload.path) ? path.slice(workload.path.length) : path;
  return [own.filter((key) => typeof key === 'string').slice(-2)];
}

export function intentOf(remedy: Remedy, diagnostic: Diagnostic): Intent {
  return {
    removedConstraints: constraintsAt(remedy, diagnostic),
    fields: fieldsOf(remedy, diagnostic),
    taints: remedy.action === 'tolerate' ? remedy.tolerations.flatMap(({ key }) => asText(key) || []) : [],
  };
}

export function joinIntents(intents: Intent[]): Intent {
  return {
    removedConstraints: uniq(intents.flatMap(({ removedConstraints }) => removedConstraints)),
    fields: distinct(intents.flatMap(({ fields }) => fields)),
    taints: uniq(intents.flatMap(({ taints }) => taints)),
  };
}
