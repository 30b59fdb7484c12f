import type { Settings } from '../../model/settings.ts';
import type { Source } from '../../model/source.ts';
import { withPlaceInMessage } from '../../support/confine.ts';
import { readBytes } from '../../support/files.ts';
import { displayPath } from '../../support/paths.ts';
import { type Bounds, Budget, type Contents, readerOf, surveyFolder } from './contents.ts';
import { inspectChart, openPackage } from './inspect.ts';
import { type ChartMetadata, type Dependency, readMetadata } from './metadata.ts';

/** A chart that has passed inspection, with its dependencies. */
export interface Assembly {
  contents: Contents;
  /** No folder of the checkout holds just these contents, so Helm is given a scratch copy. */
  needsCopy: boolean;
}

export interface Assembling extends Bounds {
  settings: Settings;
  /** The folders whose file:// dependencies led here. */
  parents: string[];
}

/** Helm goes by the name in a subchart's Chart.yaml, whatever its folder is called. */
async function missingDependencies(
  { dependencies }: ChartMetadata,
  contents: Contents,
  packages: Map<string, Contents>,
  label: string,
  { limits }: Settings,
): Promise<Dependency[]> {
  if (dependencies.length === 0) return [];
  const present = new Set<string>();
  for (const name of contents.keys()) {
    const folder = /^(charts\/[^_./][^/]*)(?:\/Chart\.yaml|\.tgz)$/.exec(name)?.[1];
    if (folder === undefined) continue;
    const packaged = packages.get(name);
    const own = readerOf(contents, label);
    const metadata = packaged
      ? await withPlaceInMessage(() => readMetadata(readerOf(packaged, name), limits))
      : readMetadata((file) => own(`${folder}/${file}`), limits);
    present.add(metadata.name);
  }
  return dependencies.filter(({ name }) => !present.has(name));
}

async function assembleFolder(folder: string, context: Assembling): Promise<Assembly & ChartMetadata> {
  const { cwd, budget, settings } = context;
  const label = displayPath(cwd, folder);
  const { contents, exposesGit } = surveyFolder(folder, context);
  const packages = await inspectChart(contents, label, budget);
  const metadata = readMetadata(readerOf(contents, label), settings.limits);
  const missing = await missingDependencies(metadata, contents, packages, label, settings);
  if (missing.length === 0) return { ...metadata, contents, needsCopy: exposesGit };

  const { addDependencies } = await import('./dependencies.ts');
  return {
    ...metadata,
    contents: await addDependencies(contents, missing, folder, context, assembleFolder),
    needsCopy: true,
  };
}

async function readArchive({ path, name }: Source, settings: Settings): Promise<Buffer> {
  if (!path.startsWith('oci://')) return readBytes(path, name, settings.limits);
  const { downloadAddress } = await import('./download.ts');
  return downloadAddress(path, settings);
}

export function isPackaged(path: string): boolean {
  return path.startsWith('oci://') || /\.(?:tgz|tar\.gz)$/i.test(path);
}

/** A chart's folder, archive or oci:// address, as the files that Helm is to render. */
export async function assembleChart(source: Source, settings: Settings): Promise<Assembly> {
  const budget = new Budget(settings.limits);
  if (isPackaged(source.path)) {
    return {
      contents: await openPackage(await readArchive(source, settings), source.name, budget),
      needsCopy: true,
    };
  }
  return assembleFolder(source.path, { cwd: settings.cwd, root: source.root, budget, settings, parents: [] });
}
