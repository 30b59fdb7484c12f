import type { RenderedRelease } from '../../model/analysis.ts';
import type { Settings } from '../../model/settings.ts';
import type { OpenSource } from '../../model/source.ts';
import { type Mapping, once, unique } from '../../support/data.ts';
import { readText } from '../../support/files.ts';
import { decodeText } from '../../support/text.ts';
import { splitDocuments } from '../../support/yaml/documents.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { lineOfPath, parseYamlTree } from '../../support/yaml/tree.ts';
import { candidatesIn, mayHoldTable, tableAt } from './arch-entries.ts';

const DEFAULTS = /^(?:charts\/[^/]+\/)*values\.yaml$/;

function tablesInFile({ text = '', name: file }: OpenSource, settings: Settings): Mapping[] {
  return splitDocuments(text).flatMap((document) => {
    const origin = { file, line: document.line };
    const value = parseYaml(document.text, origin, settings.limits);
    const tree = once(() => parseYamlTree(document.text, origin));
    return candidatesIn(value).flatMap<Mapping>(
      (keys) => tableAt(value, keys, (at) => ({ file, line: origin.line + lineOfPath(tree(), at) - 1 })) ?? [],
    );
  });
}

/** Few charts hold a table, and the rest are spared the parsing of their values. */
function mayHoldTables({ contents, scenarios }: OpenSource): boolean {
  return (
    [...(contents ?? [])].some(([name, read]) => DEFAULTS.test(name) && mayHoldTable(decodeText(read()))) ||
    unique(scenarios.flatMap(({ valueFiles }) => valueFiles)).some((file) => mayHoldTable(readText(file)))
  );
}

/** The tables keyed by architecture in a chart's values or an --arch-table file. */
export async function archTablesOf(
  source: OpenSource,
  renderings: RenderedRelease[],
  settings: Settings,
): Promise<Mapping[]> {
  if (source.kind === 'arch-table') return tablesInFile(source, settings);
  if (source.kind !== 'chart' || !mayHoldTables(source)) return [];
  const { tablesInValues } = await import('./value-tables.ts');
  return tablesInValues(source, renderings, settings);
}
