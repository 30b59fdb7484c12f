// Which values a cell prints. A README is public, and a scenario's values may hold anything.
import { cloneDeep, isEqual, mergeWith } from 'es-toolkit';
import type { MatrixCell } from '../../model/api.ts';
import { isPlacementKey } from '../../model/private-values.ts';
import type { Release } from '../../model/release.ts';
import { chartRelease, withValues } from '../../render/helm/values.ts';
import type { Gate } from '../../report/gate/gate.ts';
import { isEmpty, isMapping, type Mapping, valueAt } from '../../support/data.ts';
import { dotted, samePath, withValueAt } from '../../support/keys.ts';

/** A value that is printed or left out as a whole. */
interface Setting {
  path: string[];
  value: unknown;
}

/** One file for helm -f that does what these do in turn. A null stays, since it still has a default to remove. */
export function combined(layers: Mapping[]): Mapping {
  const replace = (_: unknown, upper: unknown) => (isMapping(upper) ? undefined : upper);
  return layers.reduce((lower, upper) => mergeWith(lower, cloneDeep(upper), replace), {});
}

function settingsIn(values: Mapping, above: string[] = []): Setting[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const path = [...above, key];
    return isMapping(value) && !isEmpty(value) && !isPlacementKey(key) ? settingsIn(value, path) : { path, value };
  });
}

const valuesOf = (settings: Setting[]) =>
  settings.reduce((values, { path, value }) => withValueAt(values, path, value) as Mapping, {});

/** What a release is given beside its chart's defaults. */
export const givenTo = (release: Release) =>
  release.kind === 'chart'
    ? release.values().layers.flatMap(({ role, values }) => (role === 'defaults' ? [] : [values]))
    : [];

function without(release: Release, dropped: Setting[]): Release {
  if (release.kind !== 'chart') return release;
  const kept = settingsIn(combined(givenTo(release))).filter(
    ({ path }) => !dropped.some((one) => samePath(one.path, path)),
  );
  return withValues(chartRelease({ ...release, given: [], set: [], setString: [] }), valuesOf(kept));
}

interface Cell {
  /** What the config gives this platform, and what fixes add to that. */
  own: Mapping;
  found: Mapping;
  /** With both. */
  releases: Release[];
  works: (releases: Release[]) => Promise<boolean>;
}

/** The values that the platform needs and that may be printed, and the keys of the rest. Nothing if it needs none. */
export async function shownValues(
  { own, found, releases, works }: Cell,
  gate: Gate,
): Promise<Pick<MatrixCell, 'values' | 'otherKeys'> | undefined> {
  const all = settingsIn(combined([own, found]));
  const isFound = ({ path }: Setting) => valueAt(found, path) !== undefined;
  const mayShow = (one: Setting) =>
    (isFound(one) || typeof one.value === 'boolean' || one.value === null || one.path.some(isPlacementKey)) &&
    isEqual(gate.data(one.value), one.value);

  const needless: Setting[] = [];
  const drops = async (settings: Setting[]) => {
    const dropped = [...needless, ...settings];
    const isNeedless = settings.length === 0 || (await works(releases.map((release) => without(release, dropped))));
    if (isNeedless) needless.push(...settings);
    return isNeedless;
  };
  // By halves, since a scenario may have many switches and need one.
  const sift = async (settings: Setting[]): Promise<void> => {
    if ((await drops(settings)) || settings.length === 1) return;
    await sift(settings.slice(0, settings.length >> 1));
    await sift(settings.slice(settings.length >> 1));
  };
  const given = all.filter((one) => !isFound(one));
  if (!(await drops(given))) {
    await drops(given.filter((one) => !mayShow(one)));
    await sift(given.filter(mayShow));
  }
  if (needless.length === all.length) return undefined;
  const shown = all.filter((one) => mayShow(one) && !needless.includes(one));
  const otherKeys = all.filter((one) => !shown.includes(one)).map(({ path }) => dotted(path));
  return { values: valuesOf(shown), ...(otherKeys.length > 0 && { otherKeys }) };
}
