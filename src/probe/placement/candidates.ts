// The values that may be meant for a field: by their names, and by how the templates use them.
import type { ChartTree } from '../../model/chart.ts';
import { fieldNamed, PLACEMENT_WORD, type ValueField } from '../../model/placement-fields.ts';
import type { ChartOutline, TemplateOutline } from '../../render/helm/outline/outline.ts';
import { type Term, valuePathsIn } from '../../render/helm/outline/terms.ts';
import { distinct, entriesOf, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';

/** Values that are printed as they are, where one more key could only break the render. */
const NO_PARENT = /(?:labels|annotations|resources|context|env|image|selector|affinity|probe)$/i;
export const POD_SPEC = /pod\w*(?:spec|options|config|settings|overrides?)$|extraSpec$/i;
const OVERLAY = /^(?:merge|overlay|overrides?|patch|podTemplate)$|(?:Merge|Overlay|Patch)$/;
const DEEPEST_MERGE = 6;

export interface CandidatePath<Field> {
  field: Field;
  path: KeyPath;
}

/** The keys, at any depth, that are named after one of the fields. */
export function namedIn<Field extends ValueField>(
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
export function namedAlong<Field extends ValueField>(path: KeyPath, fields: Field[]): CandidatePath<Field>[] {
  const end = path.findIndex((key) => fieldNamed(key, fields));
  const field = fieldNamed(path[end], fields);
  return field ? [{ field, path: path.slice(0, end + 1) }] : [];
}

export function namedInTemplates<Field extends ValueField>(outline: ChartOutline, fields: Field[]) {
  const reads = outline.installing(PLACEMENT_WORD).flatMap((template) => outline.of(template).reads);
  return reads.flatMap((path) => namedAlong(path, fields));
}

/** A subchart's own default for a global yields to the top chart's. */
export const hoisted = (path: KeyPath) => path.slice(Math.max(0, path.indexOf('global')));

export type Breadth = 'global' | 'chart' | 'component';

export function breadthOf(path: KeyPath, { charts }: ChartTree): Breadth {
  if (path[0] === 'global') return 'global';
  const depth = charts.findLast(({ scope }) => startsWithKeys(path, scope))?.scope.length ?? 0;
  return path.length === depth + 1 || /^(?:default|common|shared)/i.test(String(path[depth])) ? 'chart' : 'component';
}

/** The mappings from which a template may go on to read a key. */
function parentsIn({ chart, reads }: TemplateOutline, values: Mapping): KeyPath[] {
  const childrenOf = (path: KeyPath) => entriesOf(valueAt(values, path)).map(([key]) => [...path, key]);
  return [chart.scope, ...reads]
    .flatMap((path) => [path, ...childrenOf(path)])
    .filter((path) => isMapping(valueAt(values, path)) && !path.some((key) => NO_PARENT.test(String(key))));
}

/** The values of a merge of which another part is text that was read back, such as a helper's whole object. */
function mergedWithText(term: Term, depth = 0): KeyPath[] {
  if (term.is !== 'call' || depth > DEEPEST_MERGE) return [];
  const isText = (arg: Term) => arg.is === 'output' || (arg.is === 'call' && /^from(?:Yaml|Json)$/.test(arg.name));
  return term.name === 'merge' && term.args.some(isText)
    ? term.args.flatMap((arg) => (arg.is === 'value' ? [arg.path] : []))
    : term.args.flatMap((arg) => mergedWithText(arg, depth + 1));
}

/** Values that may be laid over a whole object, or over its pod. */
export function overlaysOf(template: TemplateOutline, values: Mapping): KeyPath[] {
  const merged = template.prints.flatMap(({ term }) => mergedWithText(term));
  const named = parentsIn(template, values).filter((path) => OVERLAY.test(String(path.at(-1))));
  return distinct([...merged.filter((path) => !NO_PARENT.test(String(path.at(-1)))), ...named]);
}

/** Values that a template may read for a field in a roundabout way, or under another name. `at` leads to it in the object. */
export function guessedIn<Field extends ValueField>(
  template: TemplateOutline,
  field: Field,
  at: KeyPath,
  values: Mapping,
): CandidatePath<Field>[] {
  const prints = template.prints.filter(({ under }) => under === field);
  const printed = prints.flatMap(({ term }) => valuePathsIn(term));
  const unfollowed = template.unfollowed.filter((keys) => fieldNamed(keys.at(-1), [field]));
  const tails =
    !template.isWhole || (prints.length > 0 && printed.length === 0) ? [[field], ...unfollowed] : unfollowed;
  const parents = tails.length > 0 ? distinct(parentsIn(template, values)) : [];
  return [
    ...printed,
    ...template.reads.flatMap((path) => namedAlong(path, [field])).map(({ path }) => path),
    ...template.reads.filter((path) => POD_SPEC.test(String(path.at(-1)))).map((path) => [...path, field]),
    ...overlaysOf(template, values).flatMap((overlay) => at.map((_, depth) => [...overlay, ...at.slice(depth)])),
    ...parents.flatMap((parent) => tails.map((tail) => [...parent, ...tail])),
  ].map((path) => ({ field, path }));
}
