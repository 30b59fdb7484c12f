import type { Chart, ChartTree, Layer, Values } from '../../model/chart.ts';
import type { Scenario } from '../../model/source.ts';
import { isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { readText } from '../../support/files.ts';
import { overlay, startsWithKeys, withValueAt } from '../../support/keys.ts';
import type { Limits } from '../../support/limits.ts';
import { splitDocuments } from '../../support/yaml/documents.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { lineOfPath, parseYamlTree, type YamlSyntax } from '../../support/yaml/tree.ts';
import { parseAssignments } from './assignments.ts';
import { textOf } from './tree.ts';

const defaultsByChart = new WeakMap<Chart, Layer[]>();
const valuesByScenario = new WeakMap<ChartTree, Map<Scenario, Values>>();
const trees = new WeakMap<Layer, YamlSyntax>();

/** Helm 4 merges the documents of a values file in order, so each is a layer. An empty file is one too. */
function layersIn(base: Omit<Layer, 'values' | 'document'>, limits: Limits): Layer[] {
  const layers = splitDocuments(base.text).flatMap((document) => {
    const values = parseYaml(document.text, undefined, limits);
    return isMapping(values) ? { ...base, values, document } : [];
  });
  return layers.length > 0 ? layers : [{ ...base, values: {} }];
}

function defaultLayers(chart: Chart, limits: Limits): Layer[] {
  const file = chart.files.get('values.yaml');
  const layers =
    defaultsByChart.get(chart) ??
    layersIn({ kind: 'defaults', scope: chart.scope, chart, file: file?.path, text: file ? textOf(file) : '' }, limits);
  defaultsByChart.set(chart, layers);
  return layers;
}

function fileLayers({ valueFiles }: Scenario, limits: Limits): Layer[] {
  return valueFiles.flatMap((file) => layersIn({ kind: 'file', scope: [], file, text: readText(file) }, limits));
}

/** Mappings merge; anything else replaces. A null removes what lies below it. */
function merge(lower: unknown, upper: unknown): unknown {
  if (!isMapping(lower) || !isMapping(upper)) return upper;
  const merged = new Map(Object.entries(lower));
  for (const [key, value] of Object.entries(upper)) {
    if (value === null && merged.has(key)) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

function mergeLayers(layers: Layer[]): Mapping {
  return layers.reduce((lower, { scope, values }) => merge(lower, withValueAt({}, scope, values)) as Mapping, {});
}

/** An index in --set changes one item of a list from the -f files, so the layer holds that list with the change. */
function setLayer(scenario: Scenario, files: Layer[]): Layer {
  const assignments = (['set', 'setString'] as const).flatMap((flag) =>
    scenario[flag].flatMap((argument) => parseAssignments(argument, flag)),
  );
  return { kind: 'set', scope: [], values: overlay(mergeLayers(files), assignments), text: '' };
}

function readValues(tree: ChartTree, scenario: Scenario, limits: Limits): Values {
  const defaults = tree.charts.toReversed().flatMap((chart) => defaultLayers(chart, limits));
  const files = fileLayers(scenario, limits);
  const layers = [...defaults, ...files, setLayer(scenario, files)];
  return { layers, merged: mergeLayers(layers) };
}

/** Read once for each scenario. */
export function loadValues(tree: ChartTree, scenario: Scenario, limits: Limits): Values {
  const known = valuesByScenario.get(tree) ?? new Map<Scenario, Values>();
  const values = known.get(scenario) ?? readValues(tree, scenario, limits);
  valuesByScenario.set(tree, known.set(scenario, values));
  return values;
}

/** What a layer itself holds at a path among the top chart's values. */
export function valueIn(layer: Layer, path: KeyPath): unknown {
  return startsWithKeys(path, layer.scope) ? valueAt(layer.values, path.slice(layer.scope.length)) : undefined;
}

/** The layer that won Helm's merge at `path`. For a mapping, the highest that has the key. */
export function winnerOf({ layers }: Values, path: KeyPath): Layer | undefined {
  return layers.findLast((layer) => valueIn(layer, path) !== undefined);
}

/** Of the layer's own document. Parsed once, for its lines and its edits. */
export function syntaxOf(layer: Layer): YamlSyntax {
  const tree = trees.get(layer) ?? parseYamlTree(layer.document?.text ?? '');
  trees.set(layer, tree);
  return tree;
}

/** The line in a layer's text of a path among the top chart's values, else of its nearest parent. */
export function lineIn(layer: Layer, path: KeyPath): number {
  return (layer.document?.line ?? 1) + lineOfPath(syntaxOf(layer), path.slice(layer.scope.length)) - 1;
}
