import type { Scenario } from '../source/types.ts';
import { isMapping, type KeyPath, type Mapping, valueAt } from '../support/data.ts';
import { readText } from '../support/files.ts';
import { lineOfPath, parseYaml, parseYamlTree, type YamlDocument } from '../support/yaml.ts';
import { parseAssignments } from './assignments.ts';
import { overlay, startsWithKeys, withValueAt } from './keys.ts';
import { textOf } from './tree.ts';
import type { Chart, ChartTree, Layer, Values } from './types.ts';

const defaults = new WeakMap<Chart, Layer>();
const documents = new WeakMap<Layer, YamlDocument>();

function parseValues(text: string): Mapping {
  const values = parseYaml(text);
  return isMapping(values) ? values : {};
}

function readDefaults(chart: Chart): Layer {
  const file = chart.files.get('values.yaml');
  const text = file ? textOf(file) : '';
  return { kind: 'defaults', scope: chart.scope, values: parseValues(text), chart, file: file?.path, text };
}

function defaultsOf(chart: Chart): Layer {
  const layer = defaults.get(chart) ?? readDefaults(chart);
  defaults.set(chart, layer);
  return layer;
}

function fileLayer(file: string): Layer {
  const text = readText(file);
  return { kind: 'file', scope: [], values: parseValues(text), file, text };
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

export function loadValues(tree: ChartTree, scenario: Scenario): Values {
  const files = scenario.valueFiles.map(fileLayer);
  const layers = [...tree.charts.map(defaultsOf).reverse(), ...files, setLayer(scenario, files)];
  return { layers, merged: mergeLayers(layers) };
}

/** What a layer itself holds at a path among the top chart's values. */
export function valueIn(layer: Layer, path: KeyPath): unknown {
  return startsWithKeys(path, layer.scope) ? valueAt(layer.values, path.slice(layer.scope.length)) : undefined;
}

/** The layer that won Helm's merge at `path`. For a mapping, the highest that has the key. */
export function winnerOf({ layers }: Values, path: KeyPath): Layer | undefined {
  return layers.findLast((layer) => valueIn(layer, path) !== undefined);
}

/** The line in a layer's text of a path among the top chart's values, else of its nearest parent. */
export function lineIn(layer: Layer, path: KeyPath): number {
  const document = documents.get(layer) ?? parseYamlTree(layer.text);
  documents.set(layer, document);
  return lineOfPath(document, path.slice(layer.scope.length));
}
