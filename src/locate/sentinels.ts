import { overlay } from '../chart/keys.ts';
import { groupBy, type Mapping } from '../support/data.ts';
import { escapeRegExp } from './field.ts';
import type { Suspect } from './suspects.ts';

/** A suspect with the token that will show where it lands. */
export interface Sentinel extends Suspect {
  token: string;
}

/** Small, since templates loop over counts; spaced, so that one plus a little is not another. */
const FIRST_NUMBER = 101;
const NUMBER_STEP = 3;

function isNumber({ value, offset }: Suspect): boolean {
  return offset === undefined && /^-?\d/.test(String(value));
}

function tokenFor(suspect: Suspect, index: number, numbers: number): string {
  if (isNumber(suspect)) return String(FIRST_NUMBER + NUMBER_STEP * numbers);
  // Build metadata leaves a version valid, and equal to what it was.
  const isVersion = /^v?\d+(\.\d+)+(-[\w.-]+)?$/.test(String(suspect.value));
  return `${isVersion ? '+' : ''}zq${index}q`;
}

/** Hands out one sentinel for each place, however many fields suspect it. */
export function sentinelRegistry(): (suspect: Suspect) => Sentinel {
  const sentinels = new Map<string, Sentinel>();
  let numbers = 0;
  return (suspect) => {
    const key = JSON.stringify([suspect.path, suspect.offset]);
    const known = sentinels.get(key);
    if (known) return known;
    const sentinel = { ...suspect, token: tokenFor(suspect, sentinels.size, numbers) };
    if (isNumber(suspect)) numbers++;
    sentinels.set(key, sentinel);
    return sentinel;
  };
}

/** A value with its sentinels. Text is added to rather than replaced, and a number stays a number. */
function planted(sentinels: [Sentinel, ...Sentinel[]]): unknown {
  const [{ value, offset, token }] = sentinels;
  if (offset === undefined) return typeof value === 'number' ? Number(token) : token;
  return sentinels
    .toSorted((a, b) => (b.offset ?? 0) - (a.offset ?? 0))
    .reduce((text, next) => text.slice(0, next.offset) + next.token + text.slice(next.offset), String(value));
}

export function plant(merged: Mapping, sentinels: Sentinel[]): Mapping {
  const byValue = groupBy(sentinels, ({ path }) => JSON.stringify(path));
  return overlay(
    merged,
    [...byValue.values()].map((group) => ({ path: group[0].path, value: planted(group) })),
  );
}

/** The sentinels in a probed scalar. Undefined unless they are all that sets it apart from the original. */
export function landedIn(probed: string, original: string, sentinels: Sentinel[]): Sentinel[] | undefined {
  if (probed === original) return [];
  const patternOf = (sentinel: Sentinel) =>
    new RegExp(isNumber(sentinel) ? `(?<!\\d)${sentinel.token}(?!\\d)` : escapeRegExp(sentinel.token), 'gi');
  const landed = sentinels.filter(
    (sentinel) => probed.toLowerCase().includes(sentinel.token) && patternOf(sentinel).test(probed),
  );
  const restored = landed.reduce(
    (text, sentinel) => text.replace(patternOf(sentinel), sentinel.offset === undefined ? String(sentinel.value) : ''),
    probed,
  );
  return restored === original ? landed : undefined;
}
