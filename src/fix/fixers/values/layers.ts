import path from 'node:path';
import type { ChartTree, Values, ValuesLayer } from '../../../model/chart.ts';
import { AUDITED_FIELDS } from '../../../model/placement-fields.ts';
import type { ChartRelease } from '../../../model/release.ts';
import { placeIn, valueIn, winnerOf } from '../../../render/helm/values.ts';
import { asList, groupBy, type KeyPath, valueAt } from '../../../support/data.ts';
import { dotted, keysAboveList } from '../../../support/keys.ts';
import { isInside } from '../../../support/paths.ts';
import { changeTreeOf, patched, type YamlChange } from '../../../support/yaml/edit/changes.ts';
import { documentOf, type YamlPlace } from '../../../support/yaml/place.ts';
import { isFilledIn, isSigned } from '../../gate/off-limits.ts';
import { changeAt } from '../../proposals/edits.ts';
import type { DocumentChange, FixScope, NoFixReason } from '../../proposals/types.ts';

interface LayerChange {
  layer: ValuesLayer;
  change: YamlChange;
}

/** Where fixes go: the last -f file that SOPS has not signed, else the chart's values.yaml, which need not exist yet. */
function targetOf({ home }: ChartTree, { layers }: Values): ValuesLayer | NoFixReason {
  const given = layers.filter(({ role, at }) => role === 'user' && at?.file);
  const target =
    given.findLast(({ at }) => at && !isSigned(at.document.file)) ??
    given.at(-1) ??
    layers.findLast(({ role }) => role === 'defaults' && home !== undefined);
  return target ?? { reason: 'the chart is packaged, so give a values file with -f to hold the change' };
}

/** The target; then, for a deletion, the vendored subchart that holds the key, as Helm 4 ignores a parent's null. */
function targetsFor([first]: YamlChange[], chart: ChartTree, values: Values): (ValuesLayer | NoFixReason)[] {
  const target = targetOf(chart, values);
  const holder = first?.op === 'delete' ? winnerOf(values, first.path) : undefined;
  const isVendored = holder?.at?.file && chart.home && holder.scope.length > 0 && isInside(chart.home, holder.at.file);
  return isVendored && 'role' in target && target.role === 'defaults' ? [target, holder] : [target];
}

/** A null hides a chart's default, but is rendered as it is over anything else. */
function deletion(keys: KeyPath, { layers }: Values, target: ValuesLayer, { into }: FixScope): LayerChange[] {
  const holders = layers.filter((layer) => valueIn(layer, keys) !== undefined);
  const isKept = (layer: ValuesLayer) =>
    layer !== target && (layer.role === 'defaults' || !layer.at?.file || into !== undefined);
  const needsNull = holders.some((layer) => isKept(layer) && (valueIn(layer, keys) ?? '') !== '');
  const emptied = holders.filter((layer) => !isKept(layer) && !(needsNull && layer === target));
  return [
    ...emptied.map((layer): LayerChange => ({ layer, change: { op: 'delete', path: keys } })),
    ...(needsNull ? [{ layer: target, change: { op: 'set', path: keys, value: null } } satisfies LayerChange] : []),
  ];
}

/** Helm replaces a list whole, so one that lies below the target is copied there with its changes. */
function copyOfList(list: KeyPath, changes: YamlChange[], current: unknown): YamlChange {
  const inner = changes.map((change) => ({ ...change, path: change.path.slice(list.length) }));
  const value = patched(asList(current), changeTreeOf(inner));
  const onlyGrows = inner.every((change) => change.op === 'append' && change.path.length === 0);
  return onlyGrows ? { op: 'append', path: list, items: asList(value) } : { op: 'set', path: list, value };
}

function layerChanges(
  changes: YamlChange[],
  values: Values,
  target: ValuesLayer,
  scope: FixScope,
): LayerChange[] | NoFixReason {
  const result: LayerChange[] = [];
  for (const own of groupBy(changes, (change) => JSON.stringify(keysAboveList(change.path))).values()) {
    const [first] = own;
    const keys = keysAboveList(first.path);
    const winner = winnerOf(values, keys) ?? target;
    if (winner.role === 'set') return { reason: `${dotted(keys)} is given with --set, so change it there` };
    const isAbove = values.layers.indexOf(winner) >= values.layers.indexOf(target);
    if (isAbove && winner !== target && !winner.at?.file)
      return { reason: `${dotted(keys)} is set where it cannot be edited` };

    const isInList = first.op === 'append' || keys.length < first.path.length;
    const isUsers = winner.role !== 'defaults' && winner.at?.file !== undefined && scope.into === undefined;
    const staysPut = isAbove || (first.op === 'delete' && isUsers);
    if (first.op === 'delete' && !isInList) result.push(...deletion(keys, values, target, scope));
    else if (staysPut || !isInList)
      result.push(...own.map((change) => ({ layer: staysPut ? winner : target, change })));
    else if (winner.role === 'user' && isFilledIn(JSON.stringify(placeIn(winner, keys)?.value ?? '')))
      return { reason: `${dotted(keys)} holds a variable, which a copy of the list would lose. Change it by hand` };
    else result.push({ layer: target, change: copyOfList(keys, own, valueAt(values.merged, keys)) });
  }
  return result;
}

/** Where a layer has its values. A chart with no values.yaml gets one. */
export function placeOfLayer({ at }: ValuesLayer, home = ''): YamlPlace {
  return at?.file ? at : documentOf({ text: '', path: path.join(home, 'values.yaml') });
}

/** A new placement value goes where the others are. */
export function besideItsLike(change: YamlChange): YamlChange {
  return AUDITED_FIELDS.some((field) => field === change.path.at(-1)) ? { ...change, beside: AUDITED_FIELDS } : change;
}

/** The ways to turn changes to the merged values into changes to the files that they were merged from. */
export function fileChanges(
  changes: YamlChange[],
  { chart, values }: ChartRelease,
  scope: FixScope = {},
): (DocumentChange[] | NoFixReason)[] {
  return targetsFor(changes, chart, values()).map((target) => {
    const placed = 'reason' in target ? target : layerChanges(changes, values(), target, scope);
    if ('reason' in placed) return placed;
    return placed.map(({ layer, change }) => {
      const inLayer = { ...change, path: change.path.slice(layer.scope.length) };
      return changeAt(placeOfLayer(layer, chart.home), besideItsLike(inLayer));
    });
  });
}
