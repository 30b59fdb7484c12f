import type { RenderedRelease } from '../../model/analysis.ts';
import type { ChartTree, Layer } from '../../model/chart.ts';
import type { Settings } from '../../model/settings.ts';
import type { OpenSource } from '../../model/source.ts';
import { loadChartTree } from '../../render/helm/tree.ts';
import { lineIn, loadValues, valueIn, winnerOf } from '../../render/helm/values.ts';
import { distinct, type KeyPath, type Mapping } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import { displayPath } from '../../support/paths.ts';
import { candidatesIn, tableAt } from './arch-entries.ts';

/** Where the values lie of the subcharts that render nothing, as when they are turned off. */
function unusedScopes({ charts: [, ...subcharts] }: ChartTree, { resources }: RenderedRelease): KeyPath[] {
  return subcharts
    .filter(({ id }) => !resources.some(({ rendered }) => rendered.template?.startsWith(`${id}/`)))
    .map(({ scope }) => scope);
}

function tablesOf(tree: ChartTree, rendering: RenderedRelease, { cwd, limits }: Settings): Mapping[] {
  const values = loadValues(tree, rendering.scenario, limits);
  const placeIn = (layer: Layer | undefined, keys: KeyPath) =>
    layer?.file ? { file: displayPath(cwd, layer.file), line: lineIn(layer, keys) } : {};
  // A packaged subchart's defaults complete the user's tables, but are not the user's to mend.
  const own = values.layers.filter(({ file, scope }) => file !== undefined || scope.length === 0);
  const unused = unusedScopes(tree, rendering);

  return distinct(own.flatMap((layer) => candidatesIn(layer.values, layer.scope)))
    .filter((table) => !unused.some((scope) => startsWithKeys(table, scope)))
    .flatMap<Mapping>((table) => {
      const home = own.find((layer) => valueIn(layer, table) !== undefined);
      const placeOf = (keys: KeyPath) => placeIn(keys.length > table.length ? winnerOf(values, keys) : home, keys);
      return tableAt(values.merged, table, placeOf) ?? [];
    });
}

/** The tables in a chart's values, as Helm merges them in each scenario. */
export async function tablesInValues(
  source: OpenSource,
  renderings: RenderedRelease[],
  settings: Settings,
): Promise<Mapping[]> {
  const tree = await loadChartTree(source);
  return distinct(renderings.flatMap((rendering) => tablesOf(tree, rendering, settings)));
}
