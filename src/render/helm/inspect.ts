import path from 'node:path';
import { withPlaceInMessage } from '../../support/confine.ts';
import { InputError } from '../../support/errors.ts';
import { type Budget, type Contents, readerOf } from './contents.ts';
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
      { file: schema.file, line: reference.line },
    );
  }
}

/** Refuses what would make Helm reach outside the chart or exhaust the machine. Returns its packaged subcharts. */
export async function inspectChart(
  contents: Contents,
  label: string,
  budget: Budget,
  depth = 0,
): Promise<Map<string, Contents>> {
  guardSchemas(contents, label);
  const packages = new Map<string, Contents>();
  for (const [name, read] of contents) {
    if (!PACKAGED_SUBCHART.test(name)) continue;
    packages.set(name, await openPackage(read(), path.posix.join(label, name), budget, depth + 1));
  }
  return packages;
}

/** The files of a packaged chart that has passed inspection. */
export async function openPackage(archive: Buffer, label: string, budget: Budget, depth = 0): Promise<Contents> {
  if (depth > DEEPEST_ARCHIVE) throw new InputError(`${label} is nested in too many archives. Remove it.`);
  const { unpack } = await import('./package.ts');
  const contents = await unpack(archive, label, budget);
  await withPlaceInMessage(() => inspectChart(contents, label, budget, depth));
  return contents;
}
