import type { KeyPath } from '../support/data.ts';
import type { PlacementField, Resource, Workload } from './workload.ts';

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

/** A value for `affinity` may stand for the node affinity alone. */
export const standsForNodeAffinity = (valuePath: KeyPath) => /nodeAffinity$/i.test(String(valuePath.at(-1)));

/** The keys from such a value to the required terms. */
export const termsWithin = (valuePath: KeyPath) => REQUIRED_TERMS.slice(Number(standsForNodeAffinity(valuePath)));

/** Keys into the object, to each audited field of each of its pods. */
export const auditedPathsOf = ({ workloads }: Resource) =>
  workloads.flatMap((workload) => AUDITED_FIELDS.map((field) => pathOfField(workload, field)));

/** The fields that a fix may have to add to, and so must find a value for. */
export type SettableField = PlacementField | 'strategy';

export type AuditedField = PlacementField | 'topologySpreadConstraints';

/** The fields whose values are looked for. */
export type ValueField = SettableField | AuditedField;

export const PLACEMENT_WORD = /node[_-]?selector|toleration|affinity|topology[_-]?spread/i;
