import type { GivenValues, Values, ValuesLayer } from '../../model/chart.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { Variant } from '../../model/variant.ts';
import { isMapping, type KeyPath, type Mapping, once, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { keysAboveList, mergeValues, overlay, startsWithKeys, withValueAt } from '../../support/keys.ts';
import type { Limits } from '../../support/limits.ts';
import { encodingOf } from '../../support/text.ts';
import { documentOf, documentsOf, readYamlFile, type YamlFile, type YamlPlace } from '../../support/yaml/place.ts';

/** One `path=value` of a --set argument. */
interface Assignment {
  /** As it was typed. */
  text: string;
  path: KeyPath;
  value: unknown;
}

const SET_FLAGS = ['set', 'setString'] as const;

const ASSIGNMENT = /((?:\\.|[^\\=,])+)=(\{(?:\\.|[^\\}])*\}|(?:\\.|[^\\,])*)/gs;
const KEY = /\[(\d+)\]|(?:\\.|[^\\.[])+/gs;
const ITEM = /(?:\\.|[^\\,])+/gs;

function unescaped(text: string): string {
  return text.replace(/\\(.)/gs, '$1');
}

function typed(text: string): unknown {
  return /^(true|false|null|0|-?[1-9]\d*)$/i.test(text) ? JSON.parse(text.toLowerCase()) : text;
}

/** Reads an argument of --set or --set-string that Helm has accepted. */
export function parseAssignments(argument: string, flag: 'set' | 'setString'): Assignment[] {
  const scalar = (text: string) => (flag === 'set' ? typed(unescaped(text)) : unescaped(text));
  return [...argument.matchAll(ASSIGNMENT)].map(([text, keys = '', value = '']) => ({
    text,
    path: [...keys.matchAll(KEY)].map(([key, index]) => (index === undefined ? unescaped(key) : Number(index))),
    value: value.startsWith('{') ? (value.slice(1, -1).match(ITEM) ?? []).map(scalar) : scalar(value),
  }));
}

/** Helm 4 merges the documents of a values file in order, so each is a layer. An empty file is one too. */
export function layersIn(file: YamlFile, base: Omit<ValuesLayer, 'values' | 'at'>, limits: Limits): ValuesLayer[] {
  const layers = documentsOf(file, limits).flatMap((at) =>
    isMapping(at.value) ? { ...base, values: at.value, at } : [],
  );
  return layers.length > 0 ? layers : [{ ...base, values: {}, at: documentOf(file) }];
}

export function valuesFromFile(file: string, role: GivenValues['role'], files: Files): GivenValues {
  return {
    role,
    text: () => files.text(file),
    layers: once(() => layersIn(readYamlFile(file, files), { role, scope: [] }, files.limits)),
    // Helm takes a path with % for a URL, and Helm 4 cannot read UTF-16.
    fileForHelm: () =>
      files.edits.has(file) || file.includes('%') || encodingOf(files.read(file)) !== 'utf-8' ? undefined : file,
  };
}

/** Values that are a mapping in some other document. */
export function valuesAt(at: YamlPlace): GivenValues {
  const values = isMapping(at.value) ? at.value : {};
  return {
    role: 'user',
    text: () => JSON.stringify(values),
    layers: once(() => [{ role: 'user', scope: [], values, at }]),
  };
}

export function mergeLayers(layers: ValuesLayer[]): Mapping {
  return layers.reduce((lower, { scope, values }) => mergeValues(lower, withValueAt({}, scope, values)) as Mapping, {});
}

export function chartRelease(fields: Omit<ChartRelease, 'kind' | 'values'>): ChartRelease {
  const values = once((): Values => {
    const defaults = fields.chart.charts.toReversed().flatMap((chart) => chart.defaults());
    const given = fields.given.flatMap(({ layers }) => layers());
    const assignments = SET_FLAGS.flatMap((flag) => fields[flag].flatMap((text) => parseAssignments(text, flag)));
    // An index in --set changes one item of a list from the -f files, so the layer holds that list with the change.
    const set: ValuesLayer = { role: 'set', scope: [], values: overlay(mergeLayers(given), assignments) };
    const layers = [...defaults, ...given, set];
    return { layers, merged: mergeLayers(layers) };
  });
  return { ...fields, kind: 'chart', values };
}

/** The release with `values` over all that it has. A --set that they replace is dropped, as Helm would let it win. */
export function withValues(release: ChartRelease, values: Mapping): ChartRelease {
  const [set = [], setString = []] = SET_FLAGS.map((flag) =>
    release[flag]
      .flatMap((argument) => parseAssignments(argument, flag))
      .filter((assignment) => valueAt(values, keysAboveList(assignment.path)) === undefined)
      .map(({ text }) => text),
  );
  const role = 'generated';
  const layers = (): ValuesLayer[] => [{ role, scope: [], values }];
  const generated: GivenValues = { role, text: () => JSON.stringify(values), layers };
  return chartRelease({ ...release, given: [...release.given, generated], set, setString });
}

/** A declared release with what exploring changed. That it does not render is nobody's fault. */
export function variantRelease(declared: ChartRelease, variant: Variant): ChartRelease {
  const { scenario, values, upgrade } = variant;
  return { ...withValues(declared, values), scenario, upgrade, variant, optional: true };
}

/** What a layer itself holds at a path among the top chart's values. */
export function valueIn(layer: ValuesLayer, path: KeyPath): unknown {
  return startsWithKeys(path, layer.scope) ? valueAt(layer.values, path.slice(layer.scope.length)) : undefined;
}

/** The layer that won Helm's merge at `path`. For a mapping, the highest that has the key. */
export function winnerOf({ layers }: Values, path: KeyPath): ValuesLayer | undefined {
  return layers.findLast((layer) => valueIn(layer, path) !== undefined);
}

/** Where a layer has, or would have, a path among the top chart's values. */
export function placeIn(layer: ValuesLayer | undefined, path: KeyPath): YamlPlace | undefined {
  return layer?.at?.at(...path.slice(layer.scope.length)) ?? layer?.placeOf?.(path);
}

/** Where a chart in the checkout offers a value: the top chart's line, if it has one. */
export function placeOfDefault({ values }: ChartRelease, path: KeyPath): Place | undefined {
  const layer = values().layers.findLast(
    (own) => own.role === 'defaults' && own.at?.file && valueIn(own, path) !== undefined,
  );
  return placeIn(layer, path)?.place();
}
