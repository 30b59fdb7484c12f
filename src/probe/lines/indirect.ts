// Three kinds of value leave no text in the field: a boolean behind an `if`, the name of a key, and one that is unset.
import type { ValueLink } from '../../model/analysis.ts';
import { findTemplate } from '../../model/chart.ts';
import { wholeObject } from '../../model/object.ts';
import type { ChartRelease } from '../../model/release.ts';
import { outlineOf } from '../../render/helm/outline/outline.ts';
import { actionsIn, blocksAt, codeOfActions } from '../../render/helm/outline/actions.ts';
import { asText, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { endsWithKeys, isScalar, type Leaf, leavesOf, overlay } from '../../support/keys.ts';
import { firstLine } from '../../support/words.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import { type ChartProbe, probeToken } from '../render/runner.ts';
import { isVisible, recalls } from './candidates.ts';
import { renderedField, type Links, type RenderedField, type Target } from './field.ts';
import type { Mark, TemplateLine } from './template-lines.ts';

/** A change to one value, and what a render shows if that value is behind the target. */
interface ValueTrial {
  target: Target;
  how: ValueLink['how'];
  path: KeyPath;
  value: unknown;
  isBorneOut: (probed: Mapping) => boolean;
}

const tokenOf = (path: KeyPath) => `zq${path.join('').toLowerCase()}q`;

const actionsOnLine = ({ text, offset }: Mark) => actionsIn(firstLine(text.slice(offset)));

/** The chains of keys, such as .agent.hostNetwork, that the marked line reads; else those of the block around it. */
function chainsAt(mark: Mark): string[][] {
  const onLine = actionsOnLine(mark);
  const code = codeOfActions(onLine.length > 0 ? onLine : (blocksAt(mark.text, mark.offset).at(-1) ?? []));
  const chains = (code.match(/(\.\w+)+/g) ?? []).map((chain) => chain.replace(/^.*\.Values\b/, ''));
  return chains.map((chain) => chain.split('.').slice(1)).filter((keys) => keys.length > 0);
}

/** Flips the one boolean that best fits the template's words, the field's name and the object's name. */
function switchTrials(target: Target, mark: Mark, leaves: Leaf[], scope: string[]): ValueTrial[] {
  const chains = chainsAt(mark);
  const { name } = target.rendered.reference;
  const score = ({ path }: Leaf) =>
    4 * Number(recalls(path, target.path.at(-1))) +
    2 * Number(chains.some((chain) => path.length === scope.length + chain.length && endsWithKeys(path, chain))) +
    Number(path.slice(scope.length, -1).some((key) => name.endsWith(String(key).toLowerCase())));
  const [best, next] = leaves
    .filter(
      ({ path, value }) =>
        typeof value === 'boolean' && isVisible(path, scope) && chains.some((chain) => endsWithKeys(path, chain)),
    )
    .sort((a, b) => score(b) - score(a));
  if (!best || (next && score(next) === score(best))) return [];
  const isBorneOut = (probed: Mapping) => valueAt(probed, target.path) !== renderedField(target).value;
  return [{ target, how: 'switch', path: best.path, value: !best.value, isBorneOut }];
}

/** Renames the field's key through each value that spells it. */
function keyTrials(target: Target, leaves: Leaf[], scope: string[]): ValueTrial[] {
  const key = target.path.at(-1);
  return leaves.flatMap(({ path, value }, index): ValueTrial[] => {
    if (typeof key !== 'string' || value !== key || !isVisible(path, scope)) return [];
    const renamed = key + probeToken(index);
    const isBorneOut = (probed: Mapping) => valueAt(probed, [...target.path.slice(0, -1), renamed]) !== undefined;
    return [{ target, how: 'key', path, value: renamed, isBorneOut }];
  });
}

/** Sets the first value that the marked line reads and that is absent or empty. */
function unsetTrials(target: Target, { file, text, offset }: Mark, release: ChartRelease): ValueTrial[] {
  const outline = outlineOf(release);
  const path = outline
    .valuesOnLine(target.rendered.template, file, lineIndexAt(text, offset) + 1)
    .find((keys) => (valueAt(outline.values(), keys) ?? '') === '');
  if (!path) return [];
  const value = tokenOf(path);
  return [{ target, how: 'unset', path, value, isBorneOut: (probed) => valueAt(probed, target.path) === value }];
}

/** As it is written, valid or not. Nothing if the image has none. */
export const tagOf = (image: string) => /:([^/]*)$/.exec(image.replace(/@.*/, ''))?.[1];

/** Whether a value that is a piece of an image wrote some of its tag. */
export function isInTag(piece: string, image: string): boolean {
  const tag = tagOf(image);
  return tag !== undefined && (tag.includes(piece) || piece.endsWith(`:${tag}`));
}

/** Where no value wrote an image's tag: sets the empty `tag` beside its name. */
function tagTrials(target: Target, links: ValueLink[], merged: Mapping): ValueTrial[] {
  const textAt = (keys: KeyPath) => asText(valueAt(merged, keys));
  if (links.some(({ valuePath }) => isInTag(textAt(valuePath), asText(renderedField(target).value)))) return [];
  const beside = links.map(({ valuePath }) => [...valuePath.slice(0, -1), 'tag']);
  const path = beside.findLast((keys) => valueAt(merged, keys) !== undefined && textAt(keys) === '');
  if (!path) return [];
  const value = tokenOf(path);
  const isBorneOut = (probed: Mapping) => !!tagOf(asText(valueAt(probed, target.path)))?.includes(value);
  return [{ target, how: 'unset', path, value, isBorneOut }];
}

/** Where an image's name has an empty part, as in `:1.0` or `example.com/:1.0`. */
export function gapInName({ path, value }: RenderedField): number | undefined {
  return path.at(-1) === 'image' && typeof value === 'string' ? /(?<=^|\/)(?=[/:@]|$)/.exec(value)?.index : undefined;
}

/** Sets each empty value that may be that part. */
function nameTrials(target: Target, leaves: Leaf[], scope: string[]): ValueTrial[] {
  const field = renderedField(target);
  const gap = gapInName(field);
  if (gap === undefined) return [];
  return leaves.flatMap(({ path, value }): ValueTrial[] => {
    const isName = /(?:image|registry|repo|repository|image\.?name)$/i.test(path.slice(-2).join('.'));
    if ((value ?? '') !== '' || !isName || !isVisible(path, scope)) return [];
    const filled = String(field.value).slice(0, gap) + tokenOf(path) + String(field.value).slice(gap);
    const isBorneOut = (probed: Mapping) => asText(valueAt(probed, target.path)).endsWith(filled);
    return [{ target, how: 'unset', path, value: tokenOf(path), isBorneOut }];
  });
}

/** Adds to `links`. All trials share one render, which is spared if no value is a candidate. */
export async function traceIndirect(
  { release, tree, values, render }: ChartProbe,
  lines: Map<Target, TemplateLine>,
  aboutTags: Target[],
  links: Links,
) {
  const unexplained = [...lines].filter(([target]) => links.get(target)?.length === 0);
  const nameless = [...lines.keys()].filter((target) => gapInName(renderedField(target)) !== undefined);
  if (links.size === 0 || unexplained.length + aboutTags.length + nameless.length === 0) return;
  const { merged } = values();
  const leaves = leavesOf(merged);
  const scopeOf = ({ rendered }: Target) => findTemplate(tree, rendered.template).chart.scope;
  const trials = unexplained.flatMap(([target, { mark }]) => {
    const { value, missing } = renderedField(target);
    const scope = scopeOf(target);
    if (missing || !isScalar(value)) return [];
    if (!mark) return keyTrials(target, leaves, scope);
    if (typeof value === 'boolean') return switchTrials(target, mark, leaves, scope);
    // An image's unset values are worth a render only where its tag or its name is at fault.
    return typeof value === 'string' && target.path.at(-1) !== 'image' ? unsetTrials(target, mark, release) : [];
  });
  trials.push(...aboutTags.flatMap((target) => tagTrials(target, links.get(target) ?? [], merged)));
  trials.push(...nameless.flatMap((target) => nameTrials(target, leaves, scopeOf(target))));
  if (trials.length === 0) return;

  const counterparts = await render({ values: overlay(merged, trials) });
  for (const { target, how, path, isBorneOut } of trials) {
    // A value that takes the whole object away says nothing about this field.
    const counterpart = counterparts?.get(target.rendered);
    if (counterpart && isBorneOut(wholeObject(counterpart)))
      links.get(target)?.unshift({ path: target.path, valuePath: path, how });
  }
}
