import type { RenderedRelease } from '../../model/analysis.ts';
import type { ChartTree, ValuesLayer } from '../../model/chart.ts';
import type { ArchTable } from '../../model/policy-input.ts';
import type { ChartRelease } from '../../model/release.ts';
import type { OpenSource } from '../../model/source.ts';
import { placeIn, valueIn, winnerOf } from '../../render/helm/values.ts';
import { distinct, type KeyPath } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { readDocuments } from '../../support/yaml/place.ts';
import { mayHoldTable, tableAt, tableCandidatesIn } from './arch-entries.ts';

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
  return [...defaults, ...given].some(({ text }) => mayHoldTable(text()));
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
