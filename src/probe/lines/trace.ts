import { escapeRegExp, memoize } from 'es-toolkit';
import type { ValueLink } from '../../model/analysis.ts';
import { findTemplate } from '../../model/chart.ts';
import { isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { endsWithKeys, isScalar, leavesOf, samePath, type Leaf } from '../../support/keys.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import type { ChartProbe } from '../render/runner.ts';
import { candidatesIn, isVisible } from './candidates.ts';
import { renderedField, type Links, type RenderedField, type Target } from './field.ts';
import { tokenRegistry, traceFields, type ProbeToken, type TracedField } from './traced-fields.ts';

// Tokens go into scalars. A list or mapping is traced through the scalars that it holds.

const MAX_SCALARS = 32;

/** Of a large collection, or the parent of a missing field, one scalar shows whether all of it is one value. */
function scalarsToTrace({ path, value, missing }: RenderedField): { scalars: Leaf[]; onlyAsWhole: boolean } {
  const scalars = leavesOf(value, path);
  // A boolean's token is a string, which a template may refuse: it is not risked for one scalar among others.
  const safe = isScalar(value) ? scalars : scalars.filter((scalar) => typeof scalar.value !== 'boolean');
  if (!missing && safe.length > 0 && safe.length <= MAX_SCALARS) return { scalars: safe, onlyAsWhole: false };
  const witness = scalars.find((scalar) => typeof scalar.value === 'string' && scalar.value !== '') ?? scalars[0];
  return { scalars: witness ? [witness] : [], onlyAsWhole: true };
}

/** Templates often drop a few keys, such as `enabled`, on the way. */
function hasShapeOf(value: unknown, rendered: unknown): boolean {
  if (Array.isArray(rendered)) return Array.isArray(value) && value.length === rendered.length;
  if (!isMapping(value) || !isMapping(rendered)) return false;
  const keys = Object.keys(rendered);
  return keys.every((key) => Object.hasOwn(value, key)) && Object.keys(value).length <= 2 * keys.length;
}

/** The value that the collection is a copy of, if the one at `valuePath` wrote its scalar at `scalarPath`. */
function holderOf(field: RenderedField, scalarPath: KeyPath, valuePath: KeyPath, merged: Mapping): KeyPath | undefined {
  const below = scalarPath.slice(field.path.length);
  const holder = valuePath.slice(0, valuePath.length - below.length);
  const fits = holder.length > 0 && endsWithKeys(valuePath, below) && hasShapeOf(valueAt(merged, holder), field.value);
  return fits ? holder : undefined;
}

/** In YAML kept as a string, the line of the collection's key: the last one up to line `limit`. */
function lineOfKey(field: RenderedField, text: unknown, limit = Infinity): number | undefined {
  if (typeof text !== 'string' || typeof field.path.at(-1) !== 'string') return undefined;
  const key = new RegExp(`^[\\s-]*${escapeRegExp(String(field.path.at(-1)))}:`);
  const index = text.split('\n').findLastIndex((line, number) => number <= limit && key.test(line));
  return index < 0 ? undefined : index;
}

function couldHold(field: RenderedField, scalarPath: KeyPath, valuePath: KeyPath, merged: Mapping): boolean {
  return (holderOf(field, scalarPath, valuePath, merged) ?? lineOfKey(field, valueAt(merged, valuePath))) !== undefined;
}

/** The one value that a whole list or mapping came from, given what feeds its scalars. */
function collectionLink(field: RenderedField, links: ValueLink[], merged: Mapping): ValueLink | undefined {
  if (isScalar(field.value)) return undefined;
  const { path } = field;
  const [holder, ...others] = links.flatMap((link) => {
    const found = holderOf(field, link.path, link.valuePath, merged);
    return found ? [found] : [];
  });
  if (holder)
    return others.every((other) => samePath(other, holder)) ? { path, valuePath: holder, how: 'whole' } : undefined;

  const [first] = links;
  if (first?.lineInValue === undefined || links.some(({ valuePath }) => !samePath(valuePath, first.valuePath)))
    return undefined;
  const ofKey = lineOfKey(field, valueAt(merged, first.valuePath), first.lineInValue);
  const lineInValue = typeof path.at(-1) === 'number' ? first.lineInValue : ofKey;
  return { path, valuePath: first.valuePath, how: 'part', lineInValue };
}

function isWhole({ value, offset }: ProbeToken, scalar: Leaf): boolean {
  return String(value) === String(scalar.value) && (offset === undefined || offset === String(value).length);
}

function linkOf(token: ProbeToken, scalar: Leaf): ValueLink {
  const { path: valuePath, value, offset } = token;
  const link: ValueLink = { path: scalar.path, valuePath, how: isWhole(token, scalar) ? 'whole' : 'part' };
  return String(value).includes('\n') ? { ...link, lineInValue: lineIndexAt(String(value), offset ?? 0) } : link;
}

/** For each target, the values that a render proves to feed it and the scalars below it. */
export async function traceValues(probe: ChartProbe, targets: Target[]): Promise<Links> {
  const { merged } = probe.values();
  const leaves = leavesOf(merged);
  const tokenFor = tokenRegistry();
  // Many workloads share a scalar, and only its last keys bear on which values are candidates.
  const candidatesByKey = memoize((key: string) => {
    const scalar = JSON.parse(key) as Leaf;
    return leaves.flatMap((leaf) => candidatesIn(leaf, scalar));
  });
  const fieldsOf = (target: Target): TracedField[] => {
    const field = renderedField(target);
    const { scope } = findTemplate(probe.tree, target.rendered.template).chart;
    const { scalars, onlyAsWhole } = scalarsToTrace(field);
    return scalars.map((scalar) => {
      const candidates = candidatesByKey(JSON.stringify({ path: scalar.path.slice(-2), value: scalar.value }))
        .filter(({ path }) => isVisible(path, scope))
        .filter(({ path }) => !onlyAsWhole || couldHold(field, scalar.path, path, merged));
      return { rendered: target.rendered, scalar, candidates: candidates.map(tokenFor), proven: [] };
    });
  };

  const fields = new Map(targets.map((target) => [target, fieldsOf(target)]));
  await traceFields(probe, [...fields.values()].flat());
  return new Map(
    [...fields].map(([target, own]) => {
      const links = own.flatMap(({ proven, scalar }) => proven.map((token) => linkOf(token, scalar)));
      const whole = collectionLink(renderedField(target), links, merged);
      return [target, whole ? [whole, ...links] : links];
    }),
  );
}
