import { isDeepStrictEqual } from 'node:util';
import type { Explained, Violation, ValueLink } from '../../../model/analysis.ts';
import { parseReference } from '../../../model/image.ts';
import { pathOfField } from '../../../model/placement-fields.ts';
import { placementValuesFor } from '../../../probe/placement/reach.ts';
import type { Probed } from '../../../probe/placement/types.ts';
import { asText, distinct, type KeyPath, type Mapping, valueAt } from '../../../support/data.ts';
import { endsWithKeys, samePath, startsWithKeys } from '../../../support/keys.ts';
import type { YamlChange } from '../../../support/yaml/edit/changes.ts';
import { emptiedBy } from '../../proposals/object-changes.ts';

/** The value that a part of the object is a copy of, going by a link to that part, to a parent or to a child. */
function mirrorOf(path: KeyPath, link: ValueLink): KeyPath | undefined {
  if (link.how === 'unset') return isDeepStrictEqual(path, link.path) ? link.valuePath : undefined;
  if (link.how !== 'whole') return undefined;
  if (startsWithKeys(path, link.path)) return [...link.valuePath, ...path.slice(link.path.length)];
  const below = link.path.slice(path.length);
  return startsWithKeys(link.path, path) && endsWithKeys(link.valuePath, below)
    ? link.valuePath.slice(0, -below.length)
    : undefined;
}

const linksOf = (violation: Explained) => violation.origin?.links ?? [];

function withoutPiece({ valuePath: path, how, lineInValue }: ValueLink, current: unknown): YamlChange[] {
  if (typeof current === 'string' && lineInValue !== undefined) {
    return [{ op: 'set', path, value: current.split('\n').toSpliced(lineInValue, 1).join('\n') }];
  }
  if (typeof current === 'boolean') return how === 'switch' ? [{ op: 'set', path, value: !current }] : [];
  return [
    { op: 'delete', path },
    { op: 'set', path, value: '' },
  ];
}

/** The ways to take a part out of the object: delete the value that it is a copy of, else empty one that feeds it. */
export function removalChanges(path: KeyPath, violation: Violation, merged: Mapping): YamlChange[][] {
  const links = linksOf(violation).filter(({ how }) => how !== 'unset');
  const object = violation.resource?.rendered.object;
  // An empty selector or list of tolerations is harmless and shows where values go; an empty term matches no node.
  const parts = path.includes('affinity') ? emptiedBy(path, violation) : [path];
  for (const part of parts) {
    const copies = links.flatMap((link) => [mirrorOf(part, link) ?? []]).filter((keys) => keys.length > 0);
    const copy = copies.find((keys) => isDeepStrictEqual(valueAt(merged, keys), valueAt(object, part)));
    if (!copy || (part.at(-1) === 'affinity' && parts.length > 1)) continue;
    const isEntry = copy.at(-1) === part.at(-1) || typeof copy.at(-1) === 'number';
    if (isEntry) return [[{ op: 'delete', path: copy }]];
  }
  return links
    .filter((link) => startsWithKeys(link.path, path) || (link.how === 'switch' && startsWithKeys(path, link.path)))
    .flatMap((link) => withoutPiece(link, valueAt(merged, link.valuePath)))
    .map((change) => [change]);
}

/** For a field that is a piece of a value's text. */
function replacementInText(change: YamlChange, violation: Violation, merged: Mapping): YamlChange | undefined {
  const before = valueAt(violation.resource?.rendered.object, change.path);
  const link = linksOf(violation).find(({ how, path }) => how === 'part' && isDeepStrictEqual(path, change.path));
  const text = link && valueAt(merged, link.valuePath);
  if (!link || change.op !== 'set' || typeof text !== 'string' || typeof before !== 'string') return undefined;
  const value = text.replaceAll(before, () => String(change.value));
  return value === text ? undefined : { op: 'set', path: link.valuePath, value };
}

/** For an image that is put together from values: those that hold its tag and its digest, or would hold the tag. */
function replacementsInImage({ path, ...change }: YamlChange, violation: Violation, merged: Mapping): YamlChange[] {
  const [before, after] = [valueAt(violation.resource?.rendered.object, path), change.op === 'set' && change.value].map(
    (text) => (typeof text === 'string' ? parseReference(/[\w./:@-]+$/.exec(text)?.[0] ?? '') : undefined),
  );
  if (!violation.image || !before || !after) return [];
  const pieces = (['tag', 'digest'] as const).flatMap((part) =>
    before[part] && after[part] ? [[before[part], after[part]] as const] : [],
  );
  const links = linksOf(violation).filter((link) => samePath(link.path, path));
  const changes = links.flatMap(({ valuePath, how }): YamlChange[] => {
    const current = asText(valueAt(merged, valuePath));
    if (current === '')
      return how === 'unset' && after.tag && /tag|version/i.test(String(valuePath.at(-1)))
        ? [{ op: 'set', path: valuePath, value: after.tag }]
        : [];
    // A template may put a v before the value, or a suffix after it.
    const value = pieces.reduce((text, [old, next]) => {
      const [prefix = '', suffix] = old.split(text);
      return suffix === undefined || !/\d/.test(text)
        ? text.replace(old, () => next)
        : next.slice(prefix.length, next.length - suffix.length);
    }, current);
    return value === current ? [] : [{ op: 'set', path: valuePath, value }];
  });
  return distinct(changes);
}

/** The ways to change the object through values: those that feed the fields, else one that holds the strategy. */
export function settingChanges(
  changes: YamlChange[],
  violation: Violation,
  { probed, merged }: { probed?: Probed; merged: Mapping },
): YamlChange[][] {
  const throughLink = (change: YamlChange): YamlChange | undefined => {
    // An empty tag would hold only a piece of the image.
    const links = linksOf(violation).filter(({ how }) => how !== 'unset' || !violation.image);
    const mirrors = links.map((link) => mirrorOf(change.path, link));
    const path = mirrors.find((keys) => keys?.length);
    return path ? { ...change, path } : replacementInText(change, violation, merged);
  };
  const strategy = violation.workload ? pathOfField(violation.workload, 'strategy') : [];
  const throughPlacementValues = placementValuesFor(probed, violation, 'strategy')
    .sort((a, b) => a.reaches.size - b.reaches.size)
    .map(({ path }) => (change: YamlChange) => {
      const below = change.path.slice(strategy.length);
      return startsWithKeys(change.path, strategy) ? { ...change, path: [...path, ...below] } : undefined;
    });
  const ways = [throughLink, ...throughPlacementValues]
    .map((translate) => changes.flatMap((change) => translate(change) ?? []))
    .filter((translated) => translated.length === changes.length);
  const inImage = ways.length === 0 && changes[0] ? replacementsInImage(changes[0], violation, merged) : [];
  return inImage.length > 0 ? [inImage] : ways;
}
