import type { ChartTree, Values, ValuesLayer } from '../../../model/chart.ts';
import { asList } from '../../../model/placement-fields.ts';
import { valueIn, winnerOf } from '../../../render/helm/values.ts';
import { groupBy, type KeyPath, valueAt } from '../../../support/data.ts';
import { dotted, keysAboveList } from '../../../support/keys.ts';
import { isInside } from '../../../support/paths.ts';
import { changeTreeOf, patched, type YamlChange } from '../../../support/yaml/edit/changes.ts';
import type { NoFixReason } from '../../proposals/types.ts';

export interface LayerChange {
  layer: ValuesLayer;
  change: YamlChange;
}

/** Where fixes go: the last -f file, else the chart's values.yaml, which need not exist yet. */
function targetOf({ home }: ChartTree, { layers }: Values): ValuesLayer | NoFixReason {
  const target = layers.findLast(({ role }) => role === 'user' || (role === 'defaults' && home !== undefined));
  return target ?? { reason: 'the chart is packaged, so give a values file with -f to hold the change' };
}

/** The target; then, for a deletion, the vendored subchart that holds the key, as Helm 4 ignores a parent's null. */
export function targetsFor([first]: YamlChange[], chart: ChartTree, values: Values): (ValuesLayer | NoFixReason)[] {
  const target = targetOf(chart, values);
  const holder = first?.op === 'delete' ? winnerOf(values, first.path) : undefined;
  const isVendored = holder?.at?.file && chart.home && holder.scope.length > 0 && isInside(chart.home, holder.at.file);
  return isVendored && 'role' in target && target.role === 'defaults' ? [target, holder] : [target];
}

/** A null hides a chart's default, but is rendered as it is over anything else. */
function deletion(keys: KeyPath, { layers }: Values, target: ValuesLayer): LayerChange[] {
  const holders = layers.filter((layer) => valueIn(layer, keys) !== undefined);
  const isDefault = (layer: ValuesLayer) => layer.role === 'defaults' && layer !== target;
  const needsNull = holders.some((layer) => isDefault(layer) && (valueIn(layer, keys) ?? '') !== '');
  const emptied = holders.filter((layer) => !isDefault(layer) && !(needsNull && layer === target));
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

/** Turns changes to the merged values into changes to the files that they were merged from. */
export function layerChanges(changes: YamlChange[], values: Values, target: ValuesLayer): LayerChange[] | NoFixReason {
  const result: LayerChange[] = [];
  for (const own of groupBy(changes, (change) => JSON.stringify(keysAboveList(change.path))).values()) {
    const [first] = own;
    const keys = keysAboveList(first.path);
    const winner = winnerOf(values, keys) ?? target;
    if (winner.role === 'set') return { reason: `${dotted(keys)} is given with --set, so change it there` };

    const isInList = first.op === 'append' || keys.length < first.path.length;
    const isAbove = values.layers.indexOf(winner) >= values.layers.indexOf(target);
    const staysPut = isAbove || (first.op === 'delete' && winner.role !== 'defaults');
    if (first.op === 'delete' && !isInList) result.push(...deletion(keys, values, target));
    else if (staysPut || !isInList)
      result.push(...own.map((change) => ({ layer: staysPut ? winner : target, change })));
    else result.push({ layer: target, change: copyOfList(keys, own, valueAt(values.merged, keys)) });
  }
  return result;
}
