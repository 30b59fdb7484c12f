import path from 'node:path';
import type { Contents } from '../../model/chart.ts';
import { sha256 } from '../../support/cache.ts';
import { InputError } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { realPath } from '../../support/paths.ts';
import { readerOf, unreadPatterns } from './contents.ts';
import { downloadChart, type DownloadSettings, type RemoteChart } from './download.ts';
import { type Loading, openPackage } from './inspect.ts';
import { type ChartMetadata, type Dependency, isWithin, localPathOf, readChartLock } from './metadata.ts';
import { originOf } from './stand-ins.ts';

type AssembleFolder = (folder: string, context: Assembling) => Promise<Assembly & ChartMetadata>;

/** It becomes a file name and an argument of Helm's. */
const CHART_NAME = /^[a-z\d][\w.-]*$/i;

function lockedVersion({ name, version }: Dependency, lock: Dependency[] | undefined): string {
  if (!lock) return version;
  const locked = lock.find((entry) => entry.name === name && isWithin(entry.version, version));
  if (locked) return locked.version;
  throw new InputError(
    `the chart's lock file has no version of it within "${version}". Run \`helm dependency update\`.`,
  );
}

async function localChart(dependency: Dependency, folder: string, context: Assembling, assemble: AssembleFolder) {
  const { repository, name, version } = dependency;
  const reason = context.files.outsideReason(folder);
  if (reason)
    throw new InputError(`${repository} ${reason}. Move that chart in, or run from a folder that holds both.`);
  if (!context.files.isFile(path.join(folder, 'Chart.yaml')))
    throw new InputError(`${repository} holds no chart. Check the path.`);
  if (context.parents.includes(realPath(folder))) {
    throw new InputError(`${repository} depends on this chart in turn. Remove one of the two dependencies.`);
  }
  const chart = await assemble(folder, context);
  if (chart.name === name && isWithin(chart.version, version)) return chart;
  throw new InputError(`${repository} holds ${chart.name} ${chart.version}. Ask for that name and version here.`);
}

/** Puts a failure on the dependency's line, unless it has a place of its own. */
function onItsLine(dependency: Dependency, error: unknown): unknown {
  if (!(error instanceof InputError) || error.location) return error;
  return new InputError(`Cannot build the dependency ${dependency.name}: ${error.message}`, dependency.at.location());
}

/** The chart in `folder` with what `helm dependency build` would add. Nothing is written. */
export async function addDependencies(
  own: Contents,
  missing: Dependency[],
  folder: string,
  outer: Assembling,
  load: { folder: AssembleFolder; standIn: (wanted: RemoteChart, context: Assembling) => Promise<Contents> },
): Promise<Contents> {
  const { settings, files } = outer;
  const context = { ...outer, parents: [...outer.parents, realPath(folder)] };
  const lock = readChartLock(readerOf(own, files.name(folder)), files.limits);
  const contents = new Map(own);
  // Helm packages a file:// dependency, so that the parent's patterns never reach its files. Here it is a folder.
  const helmignore = own.get('.helmignore');
  if (helmignore) contents.set('.helmignore', () => Buffer.from(unreadPatterns(helmignore().toString())));
  /** Where in `contents` each file:// folder went. Two aliases may share one. */
  const places = new Map<string, string>();

  const addLocal = async (dependency: Dependency, origin: string) => {
    const chart = await localChart(dependency, origin, context, load.folder);
    const plain = `charts/${chart.name}`;
    const free = contents.has(`${plain}/Chart.yaml`) ? `${plain}-${places.size + 1}` : plain;
    const place = places.get(origin) ?? free;
    places.set(origin, place);
    for (const [name, read] of chart.contents) contents.set(`${place}/${name}`, read);
  };

  const addRemote = async (dependency: Dependency) => {
    const { name, repository } = dependency;
    const version = lockedVersion(dependency, lock);
    const wanted = { name, version, repository };
    const origin = originOf(wanted, settings.standIns, files);
    if ('local' in origin) {
      const place = `charts/${name}-${sha256(version).slice(0, 8)}`;
      for (const [file, read] of await load.standIn(wanted, context)) contents.set(`${place}/${file}`, read);
      return;
    }
    const archive = await downloadChart(origin, settings);
    await openPackage(files.record(`${repository} ${name} ${version}`, archive), `${name} ${version}`, outer);
    contents.set(`charts/${name}-${encodeURIComponent(version).replaceAll('*', 'x')}.tgz`, () => archive);
  };

  for (const dependency of missing) {
    try {
      if (!CHART_NAME.test(dependency.name)) throw new InputError('that is no name for a chart. Correct it.');
      if (!dependency.repository) throw new InputError('it is not in charts/. Put it there, or give its repository.');
      const local = localPathOf(dependency);
      await (local === undefined ? addRemote(dependency) : addLocal(dependency, path.resolve(folder, local)));
    } catch (error) {
      throw onItsLine(dependency, error);
    }
  }
  return contents;
}

/** A chart that has passed inspection, with its dependencies. */
export interface Assembly {
  contents: Contents;
  /** No folder of the checkout holds just these contents, so Helm is given a scratch copy. */
  needsCopy: boolean;
}

export interface Assembling extends Loading {
  files: Files;
  settings: DownloadSettings;
  /** The folders whose file:// dependencies led here. */
  parents: string[];
}
