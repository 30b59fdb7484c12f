import { isDeepStrictEqual } from 'node:util';
import { endsWithKeys, startsWithKeys } from '../../chart/keys.ts';
import type { Feed } from '../../locate/types.ts';
import { type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import type { Detection } from '../../types.ts';
import { pathOfField } from '../knobs/fields.ts';
import { knobsFor } from '../knobs/probe.ts';
import type { Probed } from '../types.ts';
import type { Change } from '../yaml/changes.ts';
import { emptiedBy } from './object-changes.ts';

/** The value that a part of the object is a copy of, going by a feed to that part, to a parent or to a child. */
function mirrorOf(path: KeyPath, feed: Feed): KeyPath | undefined {
  if (feed.how === 'unset') return isDeepStrictEqual(path, feed.path) ? feed.valuePath : undefined;
  if (feed.how !== 'whole') return undefined;
  if (startsWithKeys(path, feed.path)) return [...feed.valuePath, ...path.slice(feed.path.length)];
  const below = feed.path.slice(path.length);
  return startsWithKeys(feed.path, path) && endsWithKeys(feed.valuePath, below)
    ? feed.valuePath.slice(0, -below.length)
    : undefined;
}

const feedsOf = (detection: Detection) => detection.origin?.feeds ?? [];

function withoutPiece({ valuePath: path, how, lineInValue }: Feed, current: unknown): Change[] {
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
export function removalChanges(path: KeyPath, detection: Detection, merged: Mapping): Change[][] {
  const feeds = feedsOf(detection).filter(({ how }) => how !== 'unset');
  const object = detection.member?.rendered.object;
  // An empty selector or list of tolerations is harmless and shows where values go; an empty term matches no node.
  const parts = path.includes('affinity') ? emptiedBy(path, detection) : [path];
  for (const part of parts) {
    const copies = feeds.flatMap((feed) => [mirrorOf(part, feed) ?? []]).filter((keys) => keys.length > 0);
    const copy = copies.find((keys) => isDeepStrictEqual(valueAt(merged, keys), valueAt(object, part)));
    if (!copy || (part.at(-1) === 'affinity' && parts.length > 1)) continue;
    const isEntry = copy.at(-1) === part.at(-1) || typeof copy.at(-1) === 'number';
    if (isEntry) return [[{ op: 'delete', path: copy }]];
  }
  return feeds
    .filter((feed) => startsWithKeys(feed.path, path) || (feed.how === 'switch' && startsWithKeys(path, feed.path)))
    .flatMap((feed) => withoutPiece(feed, valueAt(merged, feed.valuePath)))
    .map((change) => [change]);
}

/** For a field that is a piece of a value's text. */
function replacementInText(change: Change, detection: Detection, merged: Mapping): Change | undefined {
  const before = valueAt(detection.member?.rendered.object, change.path);
  const feed = feedsOf(detection).find(({ how, path }) => how === 'part' && isDeepStrictEqual(path, change.path));
  const text = feed && valueAt(merged, feed.valuePath);
  if (!feed || change.op !== 'set' || typeof text !== 'string' || typeof before !== 'string') return undefined;
  const value = text.replaceAll(before, () => String(change.value));
  return value === text ? undefined : { op: 'set', path: feed.valuePath, value };
}

/** The ways to make changes to the object through values: those that feed the fields, else a knob for the strategy. */
export function settingChanges(
  changes: Change[],
  detection: Detection,
  { probed, merged }: { probed?: Probed; merged: Mapping },
): Change[][] {
  const throughFeed = (change: Change): Change | undefined => {
    const path = feedsOf(detection)
      .map((feed) => mirrorOf(change.path, feed))
      .find((keys) => keys?.length);
    return path ? { ...change, path } : replacementInText(change, detection, merged);
  };
  const strategy = detection.workload ? pathOfField(detection.workload, 'strategy') : [];
  const throughKnobs = knobsFor(probed, detection, 'strategy')
    .sort((a, b) => a.reaches.size - b.reaches.size)
    .map(
      (knob) =>
        (change: Change): Change | undefined =>
          startsWithKeys(change.path, strategy)
            ? { ...change, path: [...knob.path, ...change.path.slice(strategy.length)] }
            : undefined,
    );
  return [throughFeed, ...throughKnobs]
    .map((translate) => changes.flatMap((change) => translate(change) ?? []))
    .filter((translated) => translated.length === changes.length);
}
