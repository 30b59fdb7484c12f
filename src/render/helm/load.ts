import type { ChartTree, Contents } from '../../model/chart.ts';
import { withPlaceInMessage } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { isInside, isRemote } from '../../support/paths.ts';
import { readerOf, SizeBudget, surveyFolder } from './contents.ts';
import { addDependencies, type Assembling, type Assembly } from './dependencies.ts';
import { downloadAddress, downloadChart, type DownloadSettings, type RemoteChart } from './download.ts';
import { inspectChart, openPackage } from './inspect.ts';
import { type ChartMetadata, readMetadata } from './metadata.ts';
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
    const whole = await addDependencies(contents, missing, folder, context, assembleFolder);
    return { ...metadata, contents: whole, needsCopy: true };
  }
  const isEdited = [...files.edits.keys()].some((file) => isInside(folder, file));
  return { ...metadata, contents, needsCopy: exposesGit || isEdited };
}

export function isPackaged(path: string): boolean {
  return isRemote(path) || /\.(?:tgz|tar\.gz)$/i.test(path);
}

/** The chart in a folder, in an archive or at an address. Throws an InputError if it is unsafe or incomplete. */
export async function loadChart(where: string, files: Files, settings: DownloadSettings): Promise<ChartTree> {
  const budget = new SizeBudget(files.limits);
  const loading: Assembling = { files, settings, budget, packages: new Map(), outsideSchemas: [], parents: [] };
  if (!isPackaged(where)) {
    const { contents, needsCopy } = await assembleFolder(where, loading);
    return chartTree({ contents, home: where, rendersInPlace: !needsCopy }, loading);
  }
  const archive = isRemote(where) ? files.record(where, await downloadAddress(where, settings)) : files.read(where);
  const contents = await openPackage(archive, isRemote(where) ? where : files.name(where), loading);
  return chartTree({ contents, rendersInPlace: false }, loading, isRemote(where) ? undefined : { file: where });
}

/** A chart from a repository or a registry. */
export async function loadRemoteChart(
  wanted: RemoteChart,
  files: Files,
  settings: DownloadSettings,
): Promise<ChartTree> {
  const loading: Assembling = {
    files,
    settings,
    budget: new SizeBudget(files.limits),
    packages: new Map(),
    outsideSchemas: [],
    parents: [],
  };
  const label = `${wanted.repository}/${wanted.name}`;
  const archive = files.record(label, await downloadChart(wanted, settings));
  return chartTree({ contents: await openPackage(archive, label, loading), rendersInPlace: false }, loading);
}
