import { isEqual } from 'es-toolkit';
import type { Profile } from '../../model/profile.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { Variant } from '../../model/variant.ts';
import { valuesSeenBy } from '../../render/helm/outline/outline.ts';
import { UPGRADE } from '../../render/helm/outline/terms.ts';
import { distinct, type KeyPath, type Mapping, type NonEmpty, valueAt } from '../../support/data.ts';
import { dotted, leavesOf, mergeValues, overlay, startsWithKeys, withValueAt } from '../../support/keys.ts';

/** One value that is set to see more of a chart. */
export interface ValueChange {
  path: KeyPath;
  value: unknown;
  /** A placeholder or an example, where a user would put a value of their own. */
  isMadeUp?: boolean;
}

/** A declared release, with what exploring changed in it. */
export interface Install {
  release: ChartRelease;
  changes: ValueChange[];
  /** Those that tell Helm the same. */
  profiles: NonEmpty<Profile>;
}

export const isUpgrade = ({ path }: ValueChange) => path[0] === UPGRADE;

/** As Helm would merge them. */
export function withChanges(values: Mapping, changes: ValueChange[]): Mapping {
  const change = (root: unknown, { path, value }: ValueChange) =>
    withValueAt(root, path, mergeValues(valueAt(root, path), value));
  return changes.reduce(change, values) as Mapping;
}

export const valuesOf = ({ release, changes }: Install) => withChanges(valuesSeenBy(release), changes);

/** All of them at once; nothing if two set one value differently. */
export function allAtOnce(all: ValueChange[]): ValueChange[] | undefined {
  const changes = distinct(all);
  const clash = (a: ValueChange, b: ValueChange) =>
    a !== b &&
    startsWithKeys(a.path, b.path) &&
    !isEqual(valueAt(b.value, a.path.slice(b.path.length)) ?? a.value, a.value);
  return changes.some((a) => changes.some((b) => clash(a, b))) ? undefined : changes;
}

/** As for --set. A list or mapping of several entries is only hinted at. */
export function nameOf(change: ValueChange): string {
  if (isUpgrade(change)) return 'upgrade';
  const [first, second] = leavesOf(change.value, change.path);
  if (first && !second) return `${dotted(first.path)}=${String(first.value).replace(/\n.*/s, '…')}`;
  return `${dotted(change.path)}=${first ? (Array.isArray(change.value) ? '[…]' : '{…}') : '[]'}`;
}

/** The variant that makes these changes to a declared release. */
export function variantFrom(release: ChartRelease, changes: ValueChange[]): Variant {
  const settable = changes.filter((change) => !isUpgrade(change));
  // A ci/ file's values are repeated, so that the variant's alone show the same under `helm template -f`.
  const below = release.given.filter(({ role }) => role === 'ci').flatMap(({ layers }) => layers());
  const values = [...below.map((layer): unknown => layer.values), overlay(release.values().merged, settable)].reduce(
    mergeValues,
  ) as Mapping;
  const madeUp = changes.filter(({ isMadeUp }) => isMadeUp).flatMap(({ value }) => leavesOf(value));
  return {
    of: release.scenario,
    scenario: [...(release.scenario === 'default' ? [] : [release.scenario]), ...changes.map(nameOf)].join(','),
    values,
    ...((release.upgrade || changes.some(isUpgrade)) && { upgrade: true }),
    placeholders: [
      ...(release.variant?.placeholders ?? []),
      ...madeUp.flatMap(({ value }) => (typeof value === 'string' && value !== '' ? value : [])),
    ],
  };
}
