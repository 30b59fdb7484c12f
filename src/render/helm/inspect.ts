import path from 'node:path';
import type { Contents } from '../../model/chart.ts';
import { InputError, withPlaceInMessage } from '../../support/errors.ts';
import { readerOf, type SizeBudget } from './contents.ts';
import { outsideReference } from './schema.ts';

/** The folders in which Helm looks for a chart or subchart. In any case, as macOS and Windows match names. */
const CHART_FOLDER = String.raw`^(?:charts/[^_./][^/]*/)*`;
const SCHEMA = new RegExp(String.raw`${CHART_FOLDER}values\.schema\.json$`, 'i');
const PACKAGED_SUBCHART = new RegExp(String.raw`${CHART_FOLDER}charts/[^_./][^/]*\.tgz$`, 'i');

/** Only an archive that holds itself nests deeper. */
const DEEPEST_ARCHIVE = 20;

function guardSchemas(contents: Contents, label: string): void {
  const read = readerOf(contents, label);
  for (const name of contents.keys()) {
    const schema = SCHEMA.test(name) ? read(name) : undefined;
    const reference = schema && outsideReference(schema.text);
    if (!reference) continue;
    throw new InputError(
      `The schema refers to ${reference.address}, which Helm would load from outside the chart. ` +
        'Copy that definition into the schema, and refer to it as "#/$defs/NAME".',
      { file: path.posix.join(label, name), line: reference.line },
    );
  }
}

/** What the loading of one chart keeps track of. */
export interface Loading {
  budget: SizeBudget;
  /** The files of each archive met so far. */
  packages: Map<Buffer, Contents>;
}

/** Refuses what would make Helm reach outside the chart or exhaust the machine, and unpacks its subcharts. */
export async function inspectChart(contents: Contents, label: string, loading: Loading, depth = 0): Promise<void> {
  guardSchemas(contents, label);
  for (const [name, read] of contents) {
    if (PACKAGED_SUBCHART.test(name)) await openPackage(read(), path.posix.join(label, name), loading, depth + 1);
  }
}

/** The files of a packaged chart that has passed inspection. */
export async function openPackage(archive: Buffer, label: string, loading: Loading, depth = 0): Promise<Contents> {
  if (depth > DEEPEST_ARCHIVE) throw new InputError(`${label} is nested in too many archives. Remove it.`);
  const { unpack } = await import('./package.ts');
  const contents = await unpack(archive, label, loading.budget);
  loading.packages.set(archive, contents);
  await withPlaceInMessage(() => inspectChart(contents, label, loading, depth));
  return contents;
}
