// Where several values would do, the one that a person would choose.
import { escapeRegExp, memoize } from 'es-toolkit';
import type { Violation } from '../../../model/analysis.ts';
import { type Chart, findTemplate } from '../../../model/chart.ts';
import type { ChartRelease } from '../../../model/release.ts';
import type { PlacementValue } from '../../../probe/placement/types.ts';
import { valueIn } from '../../../render/helm/values.ts';
import { distinct, isEmpty, type KeyPath } from '../../../support/data.ts';
import { leavesOf, startsWithKeys } from '../../../support/keys.ts';

const MOST_SWITCHES = 3;

/** Whether the chart's README or a comment in its values.yaml names the value. */
function documents({ files }: Chart, path: KeyPath): boolean {
  const mention = new RegExp(String.raw`(?<![\w.])${escapeRegExp(path.join('.'))}\b`);
  return path.length > 1 && ['README.md', 'values.yaml'].some((name) => mention.test(files.get(name)?.text() ?? ''));
}

/** 0 for a value that the user's files set; then one that the top chart has, or names, or has a parent of. */
export function strangeness(path: KeyPath, { chart, values }: ChartRelease): number {
  const [top] = chart.charts;
  const given = values().layers.filter(({ role }) => role === 'user');
  const holds = (layers: typeof given, keys: KeyPath) => layers.some((layer) => valueIn(layer, keys) !== undefined);
  const parent = path.length > 1 ? path.slice(0, -1) : path;
  const signs = [
    () => given.some((layer) => !isEmpty(valueIn(layer, path))),
    () => holds(top.defaults(), path) || documents(top, path),
    () => holds([...given, ...top.defaults()], parent),
    () => !chart.charts.some(({ scope }) => scope.length > 0 && startsWithKeys(path, scope)),
    () => true,
  ];
  return signs.findIndex((sign) => sign());
}

/**
 * A library chart often merges its own values under those of the chart that uses it, where everyone writes them. These
 * are the values with such twins, which a trial has yet to prove.
 */
export function withTwins(placementValues: PlacementValue[], { chart }: ChartRelease): PlacementValue[] {
  const twins = placementValues.flatMap((value) => {
    const library = chart.charts.find(({ isLibrary, scope }) => isLibrary && startsWithKeys(value.path, scope));
    return library ? { ...value, path: value.path.toSpliced(library.scope.length - 1, 1) } : [];
  });
  return distinct([...placementValues, ...twins], ({ path }) => path);
}

/** The booleans that are off and named for tolerating, such as tolerateAllTaints. Those that its template reads come first. */
export function tolerationSwitches({ resource }: Violation, { chart, values }: ChartRelease): KeyPath[] {
  const { chart: owner, file } = findTemplate(chart, resource?.rendered.template);
  const isUnread = memoize((path: KeyPath) => !file?.text().includes(`.${path.slice(owner.scope.length).join('.')}`));
  return leavesOf(values().merged)
    .filter(({ path, value }) => value === false && /tolerat/i.test(path.slice(-2).join()))
    .map(({ path }) => path)
    .filter((path) => path[0] === 'global' || startsWithKeys(path, owner.scope))
    .sort((a, b) => Number(isUnread(a)) - Number(isUnread(b)))
    .slice(0, MOST_SWITCHES);
}
