import type { KeyPath } from '../support/data.ts';
import { orNothing } from '../support/errors.ts';
import type { Release } from './release.ts';
import type { PlacementField, Workload } from './workload.ts';

export const PLACEMENT_FIELDS: PlacementField[] = ['nodeSelector', 'tolerations', 'affinity'];

/** The fields whose values are audited. */
export const AUDITED_FIELDS: AuditedField[] = [...PLACEMENT_FIELDS, 'topologySpreadConstraints'];

export const REQUIRED_TERMS = ['nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution', 'nodeSelectorTerms'];

/** What charts call the values for each field, slips included. */
const NAMES: Record<ValueField, RegExp> = {
  nodeSelector: /node[_-]?selectors?$/i,
  tolerations: /tolerations?$/i,
  affinity: /(?<!session|anti|pod)affinity$/i,
  topologySpreadConstraints: /topology[_-]?spread[_-]?constraints?$/i,
  strategy: /strategy$/i,
};

export function fieldNamed<Field extends ValueField>(
  key: KeyPath[number] | undefined,
  among: Field[],
): Field | undefined {
  return among.find((field) => NAMES[field].test(String(key)));
}

/** Keys into the object. */
export function pathOfField(workload: Workload, field: ValueField): KeyPath {
  if (field === 'strategy') return workload.rollout?.path ?? ['spec', 'strategy'];
  return workload.fieldPaths[field] ?? [...workload.path, field];
}

/** The keys from a value for `affinity`, which may stand for the node affinity alone, to the required terms. */
export function termsWithin(valuePath: KeyPath): string[] {
  return /nodeAffinity$/i.test(String(valuePath.at(-1))) ? REQUIRED_TERMS.slice(1) : REQUIRED_TERMS;
}

/** The fields that a fix may have to add to, and so must find a value for. */
export type SettableField = PlacementField | 'strategy';

export type AuditedField = PlacementField | 'topologySpreadConstraints';

/** The fields whose values are looked for. */
export type ValueField = SettableField | AuditedField;

export const PLACEMENT_WORD = /node[_-]?selector|toleration|affinity|topology[_-]?spread/i;

/** Whether its -f files or --set may hold a placement value. */
export function givesPlacement(release: Release): boolean {
  if (release.kind !== 'chart') return false;
  const { given, set, setString } = release;
  return [...set, ...setString, ...given.map(({ text }) => orNothing(text) ?? '')].some((text) =>
    PLACEMENT_WORD.test(text),
  );
}
