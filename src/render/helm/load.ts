import type { ChartTree, Contents } from '../../model/chart.ts';
import { InputError, withPlaceInMessage } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { isInside, isRemote, realPath } from '../../support/paths.ts';
import { readerOf, SizeBudget, surveyFolder } from './contents.ts';
import { addDependencies, type Assembling, type Assembly } from './dependencies.ts';
import { chartAtAddress, downloadChart, type DownloadSettings, type RemoteChart } from './download.ts';
import { inspectChart, openPackage } from './inspect.ts';
import { type ChartMetadata, readMetadata } from './metadata.ts';
import { assertFits, originOf } from './stand-ins.ts';
import { chartTree } from './tree.ts';

/** Helm goes by the name in a subchart's Chart.yaml, whatever its folder is called. */
async function missingDependencies({ dependencies }: ChartMetadata, contents: Contents, label: string, at: Assembling) {
  if (dependencies.length === 0) return [];
  const { limits } = at.files;
  const present = new Set<string>();
  for (const [name, read] of contents) {
    const folder = /^(charts\/[^_./][^/]*)(?:\/Chart\.yaml|\.tgz)$/.exec(name)?.[1];
    if (folder === undefined) continue;
    const packaged = at.packages.get(read());
    const metadata = packaged
      ? await withPlaceInMessage(() => readMetadata(readerOf(packaged, name), limits))
      : readMetadata((file) => readerOf(contents, label)(`${folder}/${file}`), limits);
    present.add(metadata.name);
  }
  return dependencies.filter(({ name }) => !present.has(name));
}

async function assembleFolder(folder: string, context: Assembling): Promise<Assembly & ChartMetadata> {
  const { files, budget } = context;
  const label = files.name(folder);
  const { contents, exposesGit } = surveyFolder(folder, files, budget);
  await inspectChart(contents, label, context);
  const metadata = readMetadata(readerOf(contents, label), files.limits);
  const missing = await missingDependencies(metadata, contents, label, context);
  if (missing.length > 0) {
    const load = { folder: assembleFolder, standIn: contentsOf };
    return { ...metadata, contents: await addDependencies(contents, missing, folder, context, load), needsCopy: true };
  }
  const isEdited = [...files.edits.keys()].some((file) => isInside(folder, file));
  return { ...metadata, contents, needsCopy: exposesGit || isEdited };
}

export function isPackaged(path: string): boolean {
  return isRemote(path) || /\.(?:tgz|tar\.gz)$/i.test(path);
}

function startLoading(files: Files, settings: DownloadSettings): Assembling {
  const budget = new SizeBudget(files.limits);
  return { files, settings, budget, packages: new Map(), outsideSchemas: [], parents: [] };
}

/** A stand-in's path is the config's, wherever the chart that needs it lies. */
async function contentsOf(wanted: RemoteChart, loading: Assembling): Promise<Contents> {
  const { files, settings } = loading;
  const origin = originOf(wanted, settings.standIns, files);
  if (!('local' in origin)) {
    const label = `${withoutCredentials(wanted.repository)}/${wanted.name} ${wanted.version}`.trim();
    return openPackage(files.record(label, await downloadChart(origin, settings)), label, loading);
  }
  const { local, standIn } = origin;
  const own = { ...loading, files: files.forNamed(local) };
  if (loading.parents.includes(realPath(local)))
    throw new InputError(`its stand-in ${files.name(local)} depends on it in turn. Name another in the config.`);
  const contents = isPackaged(local)
    ? await openPackage(own.files.read(local), files.name(local), own)
    : (await assembleFolder(local, own)).contents;
  assertFits(versionOf({ contents }, files), wanted, standIn);
  return contents;
}

/** A chart from a repository or a registry, or from what stands in for it. */
export async function loadRemoteChart(
  wanted: RemoteChart,
  files: Files,
  settings: DownloadSettings,
): Promise<ChartTree> {
  const loading = startLoading(files, settings);
  return chartTree({ contents: await contentsOf(wanted, loading), rendersInPlace: false }, loading);
}

/**
 * The chart in a folder, in an archive or at an address. Throws an InputError if it is unsafe or incomplete. One that
 * `isCopy` is like a download: nothing leads from it to its files.
 */
export async function loadChart(
  where: string,
  files: Files,
  settings: DownloadSettings,
  { isCopy = false } = {},
): Promise<ChartTree> {
  if (isRemote(where))
    return loadRemoteChart(chartAtAddress(where), files, settings).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(`Cannot pull this chart: ${error.message}`) : error;
    });
  const loading = startLoading(files, settings);
  if (isPackaged(where)) {
    const contents = await openPackage(files.read(where), files.name(where), loading);
    return chartTree({ contents, rendersInPlace: false }, loading, isCopy ? undefined : { file: where });
  }
  const { contents, needsCopy } = await assembleFolder(where, loading);
  return chartTree({ contents, home: isCopy ? undefined : where, rendersInPlace: !isCopy && !needsCopy }, loading);
}

export function versionOf({ contents }: Pick<ChartTree, 'contents'>, { limits }: Files): string {
  return readMetadata(readerOf(contents, ''), limits).version;
}
