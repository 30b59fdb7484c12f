import type { ChartTree, Mentions, ValueReference } from '../../model/chart.ts';
import { type AuditedField, fieldNamed, type SettableField } from '../../model/placement-fields.ts';
import { distinct, isEmpty, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import type { PlacementCandidate } from './types.ts';

/** Values that are printed as they are, where one more key could only break the render. */
const NO_PARENT = /(?:labels|annotations|resources|context|env|image|selector|affinity|probe)$/i;
export const POD_SPEC = /pod\w*(?:spec|options|config|settings|overrides?)$|extraSpec$/i;

export interface CandidatePath<Field = SettableField> {
  field: Field;
  path: KeyPath;
}

function entriesOf(value: unknown): [KeyPath[number], unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isMapping(value) ? Object.entries(value) : [];
}

/** The keys, at any depth, that are named after one of the fields. */
export function namedIn<Field extends SettableField | AuditedField>(
  value: unknown,
  fields: Field[],
  path: KeyPath = [],
): CandidatePath<Field>[] {
  return entriesOf(value).flatMap(([key, item]) => {
    const field = fieldNamed(key, fields);
    return field ? [{ field, path: [...path, key] }] : namedIn(item, fields, [...path, key]);
  });
}

/** The path up to its first key that is named after one of the fields. */
export function namedAlong<Field extends SettableField | AuditedField>(
  path: KeyPath,
  fields: Field[],
): CandidatePath<Field>[] {
  const end = path.findIndex((key) => fieldNamed(key, fields));
  const field = fieldNamed(path[end], fields);
  return field ? [{ field, path: path.slice(0, end + 1) }] : [];
}

export function namedInTemplates<Field extends SettableField | AuditedField>(
  { references }: Mentions,
  fields: Field[],
) {
  return references.flatMap(({ path }) => namedAlong(path, fields));
}

/** A subchart's own default for a global yields to the top chart's. */
export const hoisted = (path: KeyPath) => path.slice(Math.max(0, path.indexOf('global')));

export type Breadth = 'global' | 'chart' | 'component';

/** A component's value hides the chart's, which hides a global, so each of these is probed apart. */
export function breadthOf(path: KeyPath, { charts }: ChartTree): Breadth {
  if (path[0] === 'global') return 'global';
  const depth = charts.findLast(({ scope }) => startsWithKeys(path, scope))?.scope.length ?? 0;
  return path.length === depth + 1 || /^(?:default|common|shared)/i.test(String(path[depth])) ? 'chart' : 'component';
}

/** Whether a value of the field's type can stand there. Dapr has a string named ...Tolerations that is no placement value. */
function canHold(values: Mapping, { field, path }: CandidatePath): boolean {
  const parentsFit = path.every((key, depth) => {
    const parent = valueAt(values, path.slice(0, depth));
    return parent == null || (typeof key === 'number' ? Array.isArray(parent) : isMapping(parent));
  });
  const value = valueAt(values, path);
  if (!parentsFit || typeof value === 'boolean') return false;
  if (isEmpty(value)) return true;
  if (typeof value === 'string') return path.at(-1) === field && value.includes(':');
  return field === 'tolerations' ? Array.isArray(value) : isMapping(value);
}

function toCandidates(candidates: CandidatePath[], values: Mapping, { references }: Mentions): PlacementCandidate[] {
  const id = (path: KeyPath) => JSON.stringify(path);
  const texts = new Set(references.filter(({ use }) => use === 'text').map(({ path }) => id(path)));
  return distinct(candidates, (candidate) => candidate.path)
    .filter((candidate) => canHold(values, candidate))
    .map((candidate) => {
      const value = valueAt(values, candidate.path);
      return { ...candidate, asText: value ? typeof value === 'string' : texts.has(id(candidate.path)) };
    });
}

/** The values that the values files or the templates name after a field. */
export function namedCandidates(values: Mapping, mentions: Mentions, fields: SettableField[]): PlacementCandidate[] {
  const inValues = namedIn(values, fields).map(({ field, path }) => ({ field, path: hoisted(path) }));
  return toCandidates([...inValues, ...namedInTemplates(mentions, fields)], values, mentions);
}

/** The mappings from which a template may go on to read a key. */
function parentsFrom({ path, use }: ValueReference, values: Mapping): KeyPath[] {
  const children = entriesOf(valueAt(values, path)).flatMap(([key, item]) => (isMapping(item) ? [[...path, key]] : []));
  if (use === 'iterated') return children;
  if (use !== 'handed') return [];
  const own = isMapping(valueAt(values, path)) ? [path] : [];
  return path.length === 0 ? [...own, ...children] : own;
}

/** Values that templates may read in roundabout ways, or under other names; and the `printed` ones. */
export function guessedCandidates(
  values: Mapping,
  mentions: Mentions,
  fields: SettableField[],
  printed: CandidatePath[],
): PlacementCandidate[] {
  const { references, chains } = mentions;
  const parents = references
    .flatMap((reference) => parentsFrom(reference, values))
    .filter((path) => !path.some((key) => NO_PARENT.test(String(key))));
  const candidates = fields.flatMap((field) => {
    const tails = chains.filter((chain) => fieldNamed(chain.at(-1), [field]));
    const paths = [
      ...parents.flatMap((parent) => tails.map((tail) => [...parent, ...tail])),
      ...references.filter(({ under, path }) => under === field && path.length > 0).map(({ path }) => path),
      ...references.filter(({ path }) => POD_SPEC.test(path.at(-1) ?? '')).map(({ path }) => [...path, field]),
    ];
    return paths.map((path) => ({ field, path }));
  });
  return toCandidates([...printed, ...candidates], values, mentions);
}
