import type { ValueLink } from '../../model/analysis.ts';
import { wholeObject } from '../../model/object.ts';
import { asText, valueAt } from '../../support/data.ts';
import { overlay } from '../../support/keys.ts';
import { type ChartProbe, probeToken } from '../runner.ts';
import { renderedField, type Target } from './field.ts';

/** As it is written, valid or not. Nothing if the image has none. */
export function tagOf(image: string): string | undefined {
  return /:([^/]*)$/.exec(image.replace(/@.*/, ''))?.[1];
}

/** Whether a value that is a piece of an image wrote some of its tag. */
export function isInTag(piece: string, image: string): boolean {
  const tag = tagOf(image);
  return tag !== undefined && (tag.includes(piece) || piece.endsWith(`:${tag}`));
}

/** Where no value wrote an image's tag: the empty `tag` beside its name, if a render shows that this would. */
export async function traceEmptyTags(
  probe: ChartProbe,
  targets: Target[],
  links: Map<Target, ValueLink[]>,
): Promise<Map<Target, ValueLink>> {
  const trials = targets.flatMap((target) => {
    const paths = links.get(target)?.map(({ valuePath }) => valuePath) ?? [];
    const textAt = (keys: ValueLink['valuePath']) => asText(valueAt(probe.values().merged, keys));
    if (paths.some((keys) => isInTag(textAt(keys), asText(renderedField(target).value)))) return [];
    const beside = paths.map((keys) => [...keys.slice(0, -1), 'tag']);
    const path = beside.findLast((keys) => valueAt(probe.values().merged, keys) !== undefined && textAt(keys) === '');
    return path ? { target, path } : [];
  });
  if (trials.length === 0) return new Map();

  const spellings = trials.map(({ path }) => path.join());
  const planted = trials.map((trial) => ({ ...trial, value: probeToken(spellings.indexOf(trial.path.join())) }));
  const counterparts = await probe.render({ values: overlay(probe.values().merged, planted) });
  return new Map(
    planted.flatMap(({ target, path, value }): [Target, ValueLink][] => {
      const counterpart = counterparts?.get(target.rendered);
      const tag = counterpart && tagOf(asText(valueAt(wholeObject(counterpart), target.path)));
      return tag?.includes(value) ? [[target, { path: target.path, valuePath: path, how: 'unset' }]] : [];
    }),
  );
}
