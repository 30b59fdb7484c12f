import type { Mentions, ValueReference } from '../../model/chart.ts';
import { fieldNamed, isEmpty, type SettableField } from '../../model/placement-fields.ts';
import { distinct, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import type { PlacementCandidate } from './types.ts';

/** Values that are printed as they are, where one more key could only break the render. */
const NO_PARENT = /(?:labels|annotations|resources|context|env|image|selector|affinity|probe)$/i;
const POD_SPEC = /pod\w*(?:spec|options|config|settings|overrides?)$|extraSpec$/i;

export interface CandidatePath {
  field: SettableField;
  path: KeyPath;
}

function entriesOf(value: unknown): [KeyPath[number], unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isMapping(value) ? Object.entries(value) : [];
}

/** The keys, at any depth, that are named after one of the fields. */
export function namedIn(value: unknown, fields: SettableField[], path: KeyPath = []): CandidatePath[] {
  return entriesOf(value).flatMap(([key, item]) => {
    const field = fieldNamed(key, fields);
    return field ? [{ field, path: [...path, key] }] : namedIn(item, fields, [...path, key]);
  });
}

export function namedInTemplates({ references }: Mentions, fields: SettableField[]): CandidatePath[] {
  return references.flatMap(({ path }) => {
    const end = path.findIndex((key) => fieldNamed(key, fields));
    const field = fieldNamed(path[end], fields);
    return field ? [{ field, path: path.slice(0, end + 1) }] : [];
  });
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
  // A subchart's own default for a global yields to the top chart's.
  const hoisted = namedIn(values, fields).map(({ field, path }) => ({
    field,
    path: path.slice(Math.max(0, path.indexOf('global'))),
  }));
  return toCandidates([...hoisted, ...namedInTemplates(mentions, fields)], values, mentions);
}

/** The mappings from which a template may go on to read a key. */
function parentsFrom({ path, use }: ValueReference, values: Mapping): KeyPath[] {
  const children = entriesOf(valueAt(values, path)).flatMap(([key, item]) => (isMapping(item) ? [[...path, key]] : []));
  if (use === 'iterated') return children;
  if (use !== 'handed') return [];
  const own = isMapping(valueAt(values, path)) ? [path] : [];
  return path.length === 0 ? [...own, ...children] : own;
}

/** Values that templates may read in roundabout ways, or under other names. */
export function guessedCandidates(values: Mapping, mentions: Mentions, fields: SettableField[]): PlacementCandidate[] {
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
  return toCandidates(candidates, values, mentions);
}
