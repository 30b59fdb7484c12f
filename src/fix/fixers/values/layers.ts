import { statSync } from 'node:fs';
import path from 'node:path';
import type { Layer, Values } from '../../../model/chart.ts';
import { asList } from '../../../model/placement-fields.ts';
import type { OpenSource, Scenario } from '../../../model/source.ts';
import { valueIn, winnerOf } from '../../../render/helm/values.ts';
import { groupBy, type KeyPath, valueAt } from '../../../support/data.ts';
import { keysAboveList } from '../../../support/keys.ts';
import { isInside } from '../../../support/paths.ts';
import { type Change, changeTreeOf, patched } from '../../../support/yaml/edit/changes.ts';
import type { NoFixReason } from '../../proposals/types.ts';
import { dotted } from '../../proposals/wording.ts';

export interface LayerChange {
  layer: Layer;
  change: Change;
}

/** Where fixes go: the last -f file, else the chart's values.yaml, which need not exist yet. */
function targetOf(source: OpenSource, scenario: Scenario, { layers }: Values): Layer | NoFixReason {
  const given = layers.filter(({ kind }) => kind === 'file').slice(scenario.ci ? 1 : 0);
  const target = given.at(-1) ?? layers.findLast(({ kind }) => kind === 'defaults');
  const isFolder = statSync(source.path, { throwIfNoEntry: false })?.isDirectory();
  return target && (target.kind === 'file' || isFolder)
    ? target
    : { reason: 'the chart is packaged, so give a values file with -f to hold the change' };
}

/** The target; then, for a deletion, the vendored subchart that holds the key, as Helm 4 ignores a parent's null. */
export function targetsFor(
  [first]: Change[],
  source: OpenSource,
  scenario: Scenario,
  values: Values,
): (Layer | NoFixReason)[] {
  const target = targetOf(source, scenario, values);
  const holder = first?.op === 'delete' ? winnerOf(values, first.path) : undefined;
  const isVendored = holder?.file !== undefined && holder.scope.length > 0 && isInside(source.path, holder.file);
  return isVendored && 'kind' in target && target.kind === 'defaults' ? [target, holder] : [target];
}

export function fileOf(source: OpenSource, layer: Layer): string {
  return layer.file ?? path.join(source.path, 'values.yaml');
}

/** A null hides a chart's default, but is rendered as it is over anything else. */
function deletion(keys: KeyPath, { layers }: Values, target: Layer): LayerChange[] {
  const holders = layers.filter((layer) => valueIn(layer, keys) !== undefined);
  const isDefault = (layer: Layer) => layer.kind === 'defaults' && layer !== target;
  const needsNull = holders.some((layer) => isDefault(layer) && (valueIn(layer, keys) ?? '') !== '');
  const emptied = holders.filter((layer) => !isDefault(layer) && !(needsNull && layer === target));
  return [
    ...emptied.map((layer): LayerChange => ({ layer, change: { op: 'delete', path: keys } })),
    ...(needsNull ? [{ layer: target, change: { op: 'set', path: keys, value: null } } satisfies LayerChange] : []),
  ];
}

/** Helm replaces a list whole, so one that lies below the target is copied there with its changes. */
function copyOfList(list: KeyPath, changes: Change[], current: unknown): Change {
  const inner = changes.map((change) => ({ ...change, path: change.path.slice(list.length) }));
  const value = patched(asList(current), changeTreeOf(inner));
  const onlyGrows = inner.every((change) => change.op === 'append' && change.path.length === 0);
  return onlyGrows ? { op: 'append', path: list, items: asList(value) } : { op: 'set', path: list, value };
}

/** Turns changes to the merged values into changes to the files that they were merged from. */
export function layerChanges(changes: Change[], values: Values, target: Layer): LayerChange[] | NoFixReason {
  const result: LayerChange[] = [];
  for (const own of groupBy(changes, (change) => JSON.stringify(keysAboveList(change.path))).values()) {
    const [first] = own;
    const keys = keysAboveList(first.path);
    const winner = winnerOf(values, keys) ?? target;
    if (winner.kind === 'set') return { reason: `${dotted(keys)} is given with --set, so change it there` };

    const isInList = first.op === 'append' || keys.length < first.path.length;
    const isAbove = values.layers.indexOf(winner) >= values.layers.indexOf(target);
    const staysPut = isAbove || (first.op === 'delete' && winner.kind === 'file');
    if (first.op === 'delete' && !isInList) result.push(...deletion(keys, values, target));
    else if (staysPut || !isInList)
      result.push(...own.map((change) => ({ layer: staysPut ? winner : target, change })));
    else result.push({ layer: target, change: copyOfList(keys, own, valueAt(values.merged, keys)) });
  }
  return result;
}
