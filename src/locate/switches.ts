// A boolean behind an `if` leaves no text to follow. The template names it, and flipping it proves it.
import { endsWithKeys, type Leaf, leavesOf, overlay } from '../chart/keys.ts';
import { findTemplate } from '../chart/tree.ts';
import { wholeObject } from '../source/objects.ts';
import { valueAt } from '../support/data.ts';
import { actionsIn, enclosingAction } from './actions.ts';
import { renderedField } from './field.ts';
import { recalls } from './suspects.ts';
import type { Mark } from './template-lines.ts';
import { isVisible } from './trace.ts';
import type { Feed, Specimen, Target } from './types.ts';

/** The chains of keys, such as .agent.hostNetwork, that the marked line reads; else those of the block around it. */
function chainsAt({ text, offset }: Mark): string[][] {
  const onLine = actionsIn(text.slice(offset).split('\n', 1).join(''));
  const code = onLine.length > 0 ? onLine.join(' ') : (enclosingAction(text.slice(0, offset)) ?? '');
  return (code.match(/(\.\w+)+/g) ?? [])
    .map((chain) =>
      chain
        .replace(/^.*\.Values\b/, '')
        .split('.')
        .slice(1),
    )
    .filter((chain) => chain.length > 0);
}

/** The only boolean that fits the template's words, the field's name and the object's name best. */
function switchFor(target: Target, mark: Mark, booleans: Leaf[], scope: string[]): Leaf | undefined {
  const chains = chainsAt(mark);
  const { name } = target.rendered.reference;
  const score = ({ path }: Leaf) =>
    4 * Number(recalls(path, target.path.at(-1))) +
    2 * Number(chains.some((chain) => path.length === scope.length + chain.length && endsWithKeys(path, chain))) +
    Number(path.slice(scope.length, -1).some((key) => name.endsWith(String(key).toLowerCase())));
  const named = booleans.filter(
    ({ path }) => isVisible(path, scope) && chains.some((chain) => endsWithKeys(path, chain)),
  );
  const [best, next] = named.sort((a, b) => score(b) - score(a));
  return best && (!next || score(next) < score(best)) ? best : undefined;
}

/** For boolean fields with their marks: the values that turn them on, all flipped in one render. */
export async function traceSwitches(
  { tree, values, probe }: Specimen,
  marked: { target: Target; mark: Mark }[],
): Promise<Map<Target, Feed>> {
  const feeds = new Map<Target, Feed>();
  if (marked.length === 0) return feeds;
  const { merged } = values();
  const booleans = leavesOf(merged).filter(({ value }) => typeof value === 'boolean');
  const guesses = marked.flatMap(({ target, mark }) => {
    const leaf = switchFor(target, mark, booleans, findTemplate(tree, target.rendered.template).chart.scope);
    return leaf ? { target, path: leaf.path, value: !leaf.value } : [];
  });
  if (guesses.length === 0) return feeds;

  const counterparts = await probe({ values: overlay(merged, guesses) });
  for (const { target, path: valuePath } of guesses) {
    // A value that takes the whole object away is not this field's switch.
    const counterpart = counterparts?.get(target.rendered);
    if (counterpart && valueAt(wholeObject(counterpart), target.path) !== renderedField(target).value) {
      feeds.set(target, { path: target.path, valuePath, how: 'switch' });
    }
  }
  return feeds;
}
