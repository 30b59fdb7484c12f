// Refuses a declaration that its own API would refuse or misread, since its release would be checked with the wrong values.
import { distance } from 'fastest-levenshtein';
import { isMap, isScalar } from 'yaml';
import { holdsUnknown } from '../../model/unknown.ts';
import { isMapping } from '../../support/data.ts';
import type { UncheckedError } from '../../support/errors.ts';
import { dotted } from '../../support/keys.ts';
import { mayRepeatKey } from '../../support/yaml/dialect.ts';
import { asSeen, spellInvisible } from '../../support/yaml/invisible.ts';
import type { Field } from './field.ts';

/** `scalar` is a string, a number or a boolean. A list holds the shape of its items. */
export type Shape = 'string' | 'scalar' | 'boolean' | 'mapping' | 'any' | [Shape] | Fields;

interface Fields {
  fields: Record<string, Shape>;
  /** The fields that bear on no render, separated by spaces. */
  others?: string;
  required?: string[];
  /** For a field of the wrong type: what its author may have meant. */
  hints?: Record<string, string>;
  /** An unknown field here may be a value that has lost its indentation. */
  besideValues?: boolean;
}

/** An object of Kubernetes with this `spec`. */
export const objectWith = (spec: Shape): Fields => ({
  fields: { metadata: { fields: { namespace: 'string' }, others: METADATA }, spec },
  others: 'apiVersion kind status operation sops',
  required: ['spec'],
});

const METADATA = 'name generateName labels annotations finalizers ownerReferences generation';

/** Wherever else these stand, they were meant for the release. */
const FOR_THE_RELEASE =
  /^(?:values(?:From|Object|Files)?|valueFiles|parameters|postRenderers|postBuild|patches|helm|kustomize|targetRevision|releases)$/;
const CHART_VALUE = /^(?:nodeSelector|tolerations|affinity|resources|image|replicaCount|replicas|global)$/;

const isFields = (shape: Shape): shape is Fields => isMapping(shape);
const namesOf = ({ fields, others = '' }: Fields) => [...Object.keys(fields), ...others.split(' ').filter(Boolean)];

/** Where a field of this name belongs. */
function homesOf(name: string, shape: Shape, path: string[] = [], seen = new Set<Shape>()): string[][] {
  if (seen.has(shape)) return [];
  if (Array.isArray(shape)) return homesOf(name, shape[0], path, seen);
  if (!isFields(shape)) return [];
  seen.add(shape);
  return Object.entries(shape.fields).flatMap(([key, inner]) =>
    key === name ? [path] : homesOf(name, inner, [...path, key], seen),
  );
}

function typeOf(value: unknown): string {
  return Array.isArray(value) ? 'list' : isMapping(value) ? 'mapping' : typeof value;
}

function assertType(field: Field, shape: Shape, hint?: string): void {
  const wanted = Array.isArray(shape) ? 'list' : isFields(shape) ? 'mapping' : shape;
  const found = typeOf(field.value);
  const isPlain = found !== 'list' && found !== 'mapping';
  if ([found, 'any', isPlain && 'scalar'].includes(wanted) || (wanted === 'boolean' && holdsUnknown(field.value)))
    return;
  // Unquoted, {{ x }} reads as a mapping whose key is a mapping.
  if (Object.keys(field.mapping()).some((key) => key.startsWith('{')))
    throw field.unchecked(`its ${dotted(field.path)} is a placeholder for another tool`);
  const remedies: Record<string, string> = {
    list: 'Start each item with "- ".',
    mapping: 'Write KEY: VALUE pairs below it, indented further.',
    boolean: 'Write true or false, without quotes.',
  };
  const remedy = remedies[wanted] ?? (isPlain ? 'Put it in quotes.' : 'Write one value.');
  throw field.fault(
    `${dotted(field.path)} must be a ${wanted.replace('scalar', 'string')}, and is a ${found}. ${(!isPlain || wanted !== 'string' ? hint : undefined) ?? remedy}`,
  );
}

/** Only the last of two is read, and Kustomize and helmfile refuse both. */
function assertNoRepeats(field: Field): void {
  for (const writer of field.writers().filter((own) => own.file && mayRepeatKey(own.mapping()))) {
    const node: unknown = writer.document.syntax().tree.getIn(writer.path, true);
    const names = isMap(node)
      ? node.items.flatMap(({ key }) => (isScalar(key) && typeof key.value === 'string' ? key.value : []))
      : [];
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated === undefined) continue;
    const second = field.at(repeated);
    throw second.fault(`${dotted(second.path)} is set twice, so the first is lost. Merge the two.`);
  }
}

/** Throws an InputError at the first fault. Gives the fields that a later version of the API may know, and we do not. */
export function checkShape(top: Field, whole: Shape): UncheckedError[] {
  const doubts: UncheckedError[] = [];
  const refuse = (field: Field, remedy: string) =>
    field.fault(`${top.owner.reference.kind} has no field ${spellInvisible(dotted(field.path))}. ${remedy}`);
  const assertAtHome = (field: Field, name: string) => {
    const [home] = homesOf(name, whole);
    if (home)
      throw refuse(
        field,
        `Correct the indentation: it belongs ${home.length > 0 ? `under ${home.join('.')}` : 'at the top'}.`,
      );
  };

  const visitUnknown = (field: Field, name: string, parent: Field, shape: Fields) => {
    const isClose = (known: string) =>
      distance(asSeen(name).toLowerCase(), known.toLowerCase()) <= (known.length > 5 ? 2 : 1);
    if (FOR_THE_RELEASE.test(name)) assertAtHome(field, name);
    const meant = Object.keys(shape.fields).find(isClose);
    if (meant) throw refuse(field, `Did you mean "${meant}"?`);
    assertAtHome(field, name);
    const emptied = ['values', 'valuesObject'].find(
      (key) => parent.at(key).value === null || parent.at(key).value === '',
    );
    if (emptied || CHART_VALUE.test(name))
      throw refuse(field, `If it is a value of the chart, indent it under ${emptied ?? 'the values'}.`);
    if (shape.besideValues)
      doubts.push(
        field.unchecked(
          `arch-lint does not know its field ${dotted(field.path)}, and checked the rest`,
          'If it is a value of the chart, indent it under the values.',
        ),
      );
  };

  const visit = (field: Field, shape: Shape, hint?: string): void => {
    if (field.value == null) return;
    assertType(field, shape, hint);
    if (Array.isArray(shape)) for (const item of field.items()) visit(item, shape[0]);
    if (!isFields(shape)) return;
    // Two objects with no --- between them repeat their top keys, and a rule reports that.
    if (field.path.length > 0 || !field.owner.rendered) assertNoRepeats(field);
    const known = namesOf(shape);
    for (const name of Object.keys(field.mapping())) {
      const own = field.at(name);
      if (Object.hasOwn(shape.fields, name)) visit(own, shape.fields[name] ?? 'any', shape.hints?.[name]);
      else if (!known.includes(name)) visitUnknown(own, name, field, shape);
      else if (!/^(?:labels|annotations|status|environments|templates|commonLabels|values)$/.test(name))
        for (const inner of Object.keys(own.mapping()))
          if (FOR_THE_RELEASE.test(inner)) assertAtHome(own.at(inner), inner);
    }
    const missing = shape.required?.find((name) => !field.has(name));
    if (missing) throw field.fault(`${dotted([...field.path, missing])} is missing. Add it.`);
  };

  visit(top, whole);
  return doubts;
}
