import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../settings/types.ts';
import { splitDocuments } from '../source/documents.ts';
import type { OpenSource } from '../source/types.ts';
import { distinct, type KeyPath, type Mapping, memoize, once, valueAt } from '../support/data.ts';
import { readText } from '../support/files.ts';
import { displayPath } from '../support/paths.ts';
import { lineOfPath, parseYaml, parseYamlTree } from '../support/yaml.ts';
import { candidatesIn, dummyIn, hasFallback, isTable, mayHoldTable, platformOfKey } from './arch-entries.ts';
import { mappingAt } from './read.ts';

/** A YAML document; `file` is absent where the user has none to open. */
interface Layer {
  value: unknown;
  placeOf: (keys: KeyPath) => { file?: string; line?: number };
}

function layersIn(text: string, file: string | undefined, settings: Settings): Layer[] {
  return splitDocuments(text).map((document) => {
    const origin = file === undefined ? undefined : { file, line: document.line };
    const tree = once(() => parseYamlTree(document.text, origin));
    return {
      value: parseYaml(document.text, origin, settings.limits),
      placeOf: (keys) => (origin ? { file, line: origin.line + lineOfPath(tree(), keys) - 1 } : {}),
    };
  });
}

/** The table at `keys` once the layers are merged as Helm merges values, if it is one. */
function tableAt(keys: KeyPath, layers: Layer[]): Mapping | undefined {
  const removal = layers.findLastIndex(({ value }) =>
    keys.some((_, depth) => valueAt(value, keys.slice(0, depth + 1)) === null),
  );
  const holders = layers.slice(removal + 1).filter(({ value }) => mappingAt(value, keys));
  const table = holders.reduce<Mapping>((merged, { value }) => ({ ...merged, ...mappingAt(value, keys) }), {});
  if (!isTable(table)) return undefined;
  const entries = Object.keys(table).flatMap((key) => {
    const platform = platformOfKey(key);
    const dummy = platform && dummyIn(table, key);
    const holder = holders.findLast(({ value }) => Object.hasOwn(mappingAt(value, keys) ?? {}, key));
    return platform ? { key, ...platform, dummy: dummy && holder?.placeOf([...keys, key, ...dummy]) } : [];
  });
  return { name: keys.join('.') || 'The table', ...holders[0]?.placeOf(keys), fallback: hasFallback(table), entries };
}

function tablesIn(layers: Layer[]): Mapping[] {
  return distinct(layers.flatMap(({ value }) => candidatesIn(value)))
    .map((keys) => tableAt(keys, layers))
    .filter((table) => table !== undefined);
}

function tablesInValues({ folder, origins, scenarios }: OpenSource, settings: Settings): Mapping[] {
  if (!folder) return [];
  const defaults = path.join(folder, 'values.yaml');
  const home = origins ? origins[''] : folder;
  const nameOf = (file: string) => {
    const original = file === defaults ? home && path.join(home, 'values.yaml') : file;
    return original && displayPath(settings.cwd, original);
  };
  const textOf = memoize((file: string) => (existsSync(file) ? readText(file, nameOf(file)) : ''));
  const layersOf = memoize((file: string) => layersIn(textOf(file), nameOf(file), settings));
  const stacks = scenarios.map(({ valueFiles }) => [defaults, ...valueFiles]);
  const worthParsing = stacks.filter((files) => files.map(textOf).some(mayHoldTable));
  return distinct(worthParsing.flatMap((files) => tablesIn(files.flatMap(layersOf))));
}

/** The tables keyed by architecture in a chart's values or an --arch-table file. */
export function archTablesOf(source: OpenSource, settings: Settings): Mapping[] {
  if (source.kind === 'chart') return tablesInValues(source, settings);
  if (source.kind !== 'arch-table') return [];
  return layersIn(source.text ?? '', source.name, settings).flatMap((document) => tablesIn([document]));
}
