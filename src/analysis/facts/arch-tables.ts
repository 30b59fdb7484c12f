import type { RenderedRelease } from '../../model/analysis.ts';
import type { Location } from '../../model/api.ts';
import { ARCH_NAME, archNamed } from '../../model/arch-names.ts';
import type { ChartTree, ValuesLayer } from '../../model/chart.ts';
import type { ArchTable } from '../../model/policy-input.ts';
import type { ChartRelease, OpenSource } from '../../model/release.ts';
import { placeIn, valueIn, winnerOf } from '../../render/helm/values.ts';
import { distinct, entriesOf, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { leavesOf, startsWithKeys } from '../../support/keys.ts';
import { readDocuments } from '../../support/yaml/place.ts';

const OS = '(linux|windows|darwin|freebsd)[/_-]';
const ARCH_KEY = new RegExp(`^(?:${OS})?(${ARCH_NAME})$`, 'i');
const KEY_IN_TEXT = new RegExp(`(?:^|[{,]|- )[ \\t]*["']?(?:${OS})?${ARCH_NAME}["']? *:`, 'im');
const FALLBACK_KEY = /^(?:default|fallback|other|all|any|noarch|\*)$/i;
const PLACEHOLDER =
  /^(?:(?:sha\d+:)?0+|x{3,}|-|n\/?a|none|null|todo|tbd|fixme|dummy|fake|placeholder|unsupported|changeme)$/i;
const QUANTITY = /^[\d.]+(?:[KMGTPE]i?|[mk%])?$/;

function platformOfKey(key: string): { os?: string; arch: string } | undefined {
  const [, os, name] = ARCH_KEY.exec(key) ?? [];
  return name ? { os: os?.toLowerCase(), arch: archNamed(name) } : undefined;
}

/** The paths of the mappings that have an architecture among their keys. */
function tableCandidatesIn(value: unknown, path: KeyPath = []): KeyPath[] {
  const below = entriesOf(value).flatMap(([key, inner]) => tableCandidatesIn(inner, [...path, key]));
  return isMapping(value) && Object.keys(value).some(platformOfKey) ? [path, ...below] : below;
}

/** A lone `arm64` is an override of something else, and switches say nothing of what exists. */
function isTable(mapping: Mapping): boolean {
  const keys = Object.keys(mapping).filter((key) => !FALLBACK_KEY.test(key));
  const arches = keys.flatMap((key) => platformOfKey(key)?.arch ?? []);
  const isKeyedByArch =
    arches.length > 1 ? arches.length * 2 > keys.length : keys.length === 1 && arches[0] === 'amd64';
  return isKeyedByArch && !keys.every((key) => typeof mapping[key] === 'boolean');
}

const isPlaceholder = (value: unknown) => value === 0 || (typeof value === 'string' && PLACEHOLDER.test(value));
const isBlank = (value: unknown) => value === null || value === '';

/** Beside counts, sizes and suffixes such as `-arm64`, a zero or a blank means what it says. */
function holdsRealText(value: unknown): boolean {
  return leavesOf(value).some(({ value: leaf }) => {
    if (typeof leaf !== 'string' || isPlaceholder(leaf)) return false;
    const isSuffix = platformOfKey(leaf.replace(/^[._-]/, '')) !== undefined;
    return leaf !== '' && !isSuffix && (leaf.length > 12 || !QUANTITY.test(leaf));
  });
}

/** Where an entry holds a dummy: no keys if all of it is one, else the keys to the first within it. */
function dummyIn(table: Mapping, key: string): KeyPath | undefined {
  const others = Object.keys(table).filter((other) => other !== key && platformOfKey(other));
  const isRealElsewhere = (path: KeyPath) => others.some((other) => holdsRealText(valueAt(table[other], path)));
  const leaves = leavesOf(table[key]);
  if (leaves.length > 0 && leaves.every(({ value }) => isPlaceholder(value) || isBlank(value))) {
    return leaves.some(({ path }) => isRealElsewhere(path)) ? [] : undefined;
  }
  return leaves.find(({ path, value }) => isPlaceholder(value) && isRealElsewhere(path))?.path;
}

/** What policies see of the table at `keys`, if it is one. */
function tableAt(root: unknown, keys: KeyPath, placeOf: (keys: KeyPath) => Partial<Location>): ArchTable | undefined {
  const table = valueAt(root, keys);
  if (!isMapping(table) || !isTable(table)) return undefined;
  const entries = Object.keys(table).flatMap((key) => {
    const platform = platformOfKey(key);
    const dummy = platform && dummyIn(table, key);
    return platform ? { key, ...platform, dummy: dummy && placeOf([...keys, key, ...dummy]) } : [];
  });
  const fallback = Object.keys(table).some((key) => FALLBACK_KEY.test(key));
  return { name: keys.join('.') || 'The table', ...placeOf(keys), fallback, entries };
}

/** Where the values lie of the subcharts that render nothing, as when they are turned off. */
function unusedScopes({ charts: [, ...subcharts] }: ChartTree, { resources }: RenderedRelease): KeyPath[] {
  return subcharts
    .filter(({ id }) => !resources.some(({ rendered }) => rendered.template?.startsWith(`${id}/`)))
    .map(({ scope }) => scope);
}

function tablesInFile({ path: file, files }: OpenSource): ArchTable[] {
  return readDocuments(file, files).flatMap((top) =>
    tableCandidatesIn(top.value).flatMap<ArchTable>(
      (keys) => tableAt(top.value, keys, (at) => top.at(...at).location()) ?? [],
    ),
  );
}

/** Few charts hold a table, and the rest are spared the parsing of their values. */
function mayHoldTables({ chart, given }: ChartRelease): boolean {
  const defaults = chart.charts.flatMap(({ files }) => files.get('values.yaml') ?? []);
  return [...defaults, ...given].some(({ text }) => KEY_IN_TEXT.test(text()));
}

/** The tables in a chart's values, as Helm merges them. */
function tablesInValues(rendering: RenderedRelease, files: Files): ArchTable[] {
  const { release } = rendering;
  if (release.kind !== 'chart' || !mayHoldTables(release)) return [];
  const values = release.values();
  const locationIn = (layer: ValuesLayer | undefined, keys: KeyPath) => {
    const place = placeIn(layer, keys)?.place();
    return place ? { ...place, file: files.name(place.file) } : {};
  };
  // A packaged subchart's defaults complete the user's tables, but are not the user's to mend.
  const own = values.layers.filter(({ at, scope }) => at?.file !== undefined || scope.length === 0);
  const unused = unusedScopes(release.chart, rendering);

  return distinct(own.flatMap((layer) => tableCandidatesIn(layer.values, layer.scope)))
    .filter((table) => !unused.some((scope) => startsWithKeys(table, scope)))
    .flatMap<ArchTable>((table) => {
      const home = own.find((layer) => valueIn(layer, table) !== undefined);
      const placeOf = (keys: KeyPath) => locationIn(keys.length > table.length ? winnerOf(values, keys) : home, keys);
      return tableAt(values.merged, table, placeOf) ?? [];
    });
}

/** The tables keyed by architecture in a chart's values or an --arch-table file. */
export function archTablesOf(source: OpenSource, renderings: RenderedRelease[]): ArchTable[] {
  if (source.kind === 'arch-table') return tablesInFile(source);
  return distinct(renderings.flatMap((rendering) => tablesInValues(rendering, source.files)));
}
