import { existsSync } from 'node:fs';
import path from 'node:path';
import { uniq } from 'es-toolkit';
import type { Chart, ChartFile, ChartTree, Contents } from '../../model/chart.ts';
import { once } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import type { Place } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import type { Limits } from '../../support/limits.ts';
import { decodeText } from '../../support/text.ts';
import type { YamlFile } from '../../support/yaml/place.ts';
import { readerOf } from './contents.ts';
import type { Loading } from './inspect.ts';
import {
  type ChartMetadata,
  type ChartReader,
  type Dependency,
  isWithin,
  localPathOf,
  readMetadata,
} from './metadata.ts';
import { layersIn, mergeLayers } from './values.ts';

/** A chart's files before its parent has given it a name. */
interface Bundle {
  contents: Contents;
  /** Its folder in a copy of the tree. */
  prefix: string;
  /** The folder in the checkout that it may have come from. */
  home?: string;
  /** Whether `contents` were read from `home` itself. */
  atHome: boolean;
}

type Reading = Pick<Loading, 'packages' | 'outsideSchemas'> & { files: Files };
type Identity = Pick<Chart, 'id' | 'scope' | 'standIn' | 'switches'>;

const SUBCHART = /^charts\/([^_./][^/]*(?=\/)|[^_./][^/]*\.tgz$)/;

function filesUnder(contents: Contents, prefix: string): Contents {
  const inside = [...contents].filter(([name]) => name.startsWith(prefix));
  return new Map(inside.map(([name, read]) => [name.slice(prefix.length), read]));
}

function ownFiles({ contents, prefix, home, atHome }: Bundle, files: Files): Map<string, ChartFile> {
  const holdsSame = (file: string, read: () => Buffer) =>
    !files.outsideReason(file) && files.isFile(file) && files.read(file).equals(read());
  const own = [...contents].filter(([name]) => !SUBCHART.test(name));
  return new Map(
    own.map(([name, read]) => {
      const file = home && path.join(home, name);
      const inCheckout = file && (atHome || holdsSame(file, read)) ? file : undefined;
      return [name, { name: prefix + name, path: inCheckout, read, text: once(() => decodeText(read())) }];
    }),
  );
}

/** Helm reports a Chart.yaml that cannot be read, in better words. */
function metadataOf(read: ChartReader, { limits }: Files): ChartMetadata {
  try {
    return readMetadata(read, limits);
  } catch (error) {
    return logLoss("a subchart's name", error) ?? readMetadata(() => undefined, limits);
  }
}

function homeOf(parent: Bundle, entryName: string, dependency?: Dependency): string | undefined {
  if (!parent.home) return undefined;
  const vendored = path.join(parent.home, 'charts', entryName);
  if (existsSync(path.join(vendored, 'Chart.yaml'))) return vendored;
  const local = dependency && localPathOf(dependency);
  return local && path.resolve(parent.home, local);
}

/** The names that a subchart goes by. If an alias's version does not fit, Helm keeps the chart's own name. */
function usesOf({ name, version }: ChartMetadata, dependencies: Dependency[]): Map<string, Dependency | undefined> {
  const named = dependencies.filter((dependency) => dependency.name === name);
  const uses = new Map<string, Dependency | undefined>(named.map((use) => [use.alias || name, use]));
  const fits = named.some((use) => use.version !== '' && isWithin(version, use.version));
  return uses.has(name) || fits ? uses : uses.set(name, named[0]);
}

function switchesOf({ condition, tags }: Dependency, parentScope: string[]): Chart['switches'] {
  const conditions = (condition.match(/[^\s,]+/g) ?? []).map((text) => text.split('.'));
  return {
    conditions: conditions.map((keys) => (keys[0] === 'global' ? keys : [...parentScope, ...keys])),
    tags: tags.map((tag) => ['tags', tag]),
  };
}

/** The chart in `bundle`, then its subcharts at every depth. */
function readCharts(bundle: Bundle, identity: Identity, reading: Reading): ChartTree['charts'] {
  const { files, packages } = reading;
  const own = ownFiles(bundle, files);
  const yamlFile = (name: string) => ({ text: own.get(name)?.text() ?? '', path: own.get(name)?.path });
  const { isLibrary, dependencies } = metadataOf(yamlFile, files);
  const defaults = once(() =>
    layersIn(yamlFile('values.yaml'), { role: 'defaults', scope: chart.scope, chart }, files.limits),
  );
  const chart: Chart = { ...identity, isLibrary, files: own, defaults };

  const entryNames = uniq([...bundle.contents.keys()].flatMap((name) => SUBCHART.exec(name)?.[1] ?? []));
  const subcharts = entryNames.flatMap((entryName) => {
    const archive = bundle.contents.get(`charts/${entryName}`);
    const contents = archive ? packages.get(archive()) : filesUnder(bundle.contents, `charts/${entryName}/`);
    if (!contents?.has('Chart.yaml')) return [];
    const prefix = `${bundle.prefix}charts/${entryName.replace(/\.tgz$/, '-tgz')}/`;
    const onDisk = bundle.home && path.join(bundle.home, 'charts', entryName);
    const vendored = onDisk && existsSync(onDisk) ? { file: onDisk } : undefined;
    return [...usesOf(metadataOf(readerOf(contents, prefix), files), dependencies)].flatMap(([key, use]) => {
      const atHome = bundle.atHome && !archive && vendored !== undefined;
      const inner = { contents, prefix, home: homeOf(bundle, entryName, use), atHome };
      const standIn = () => use?.at.place() ?? vendored ?? chart.standIn();
      const named = { id: `${chart.id}/charts/${key}`, scope: [...chart.scope, key] };
      return readCharts(inner, { ...named, standIn, switches: use && switchesOf(use, chart.scope) }, reading);
    });
  });
  return [chart, ...subcharts];
}

/** Sorts a chart's contents into its charts. `archive` is the file of the checkout that it was unpacked from. */
export function chartTree(
  top: Pick<ChartTree, 'contents' | 'home' | 'rendersInPlace'>,
  reading: Reading,
  archive?: Place,
): ChartTree {
  const { contents, home } = top;
  const { name: id } = metadataOf(readerOf(contents, ''), reading.files);
  const bundle = { contents, prefix: '', home, atHome: home !== undefined };
  const charts = readCharts(bundle, { id, scope: [], standIn: () => archive }, reading);
  return { ...top, charts, outsideSchemas: reading.outsideSchemas };
}

/** The chart with each package as a folder, and with some of its files replaced or, by `undefined`, left out. */
export function withChartFiles(tree: ChartTree, changed: ReadonlyMap<string, string | undefined>): ChartTree {
  const contents: Contents = new Map(
    tree.charts.flatMap(({ files }) => [...files.values()]).map(({ name, read }) => [name, read]),
  );
  for (const [name, text] of changed) {
    if (text === undefined) contents.delete(name);
    else contents.set(name, () => Buffer.from(text));
  }
  // It has been applied, and must not reach the packages that are folders here.
  contents.delete('.helmignore');
  return { ...tree, contents, rendersInPlace: false };
}

/** The chart with these files, merged in order, in place of its values.yaml. */
export function withDefaults(tree: ChartTree, valueFiles: YamlFile[], limits: Limits): ChartTree {
  const [top, ...subcharts] = tree.charts;
  const layers = valueFiles.flatMap((file) => layersIn(file, { role: 'defaults', scope: [], chart: top }, limits));
  const text = JSON.stringify(mergeLayers(layers));
  const file: ChartFile = { name: 'values.yaml', read: () => Buffer.from(text), text: () => text };
  const chart = { ...top, files: new Map(top.files).set(file.name, file), defaults: () => layers };
  return {
    ...tree,
    charts: [chart, ...subcharts],
    contents: new Map(tree.contents).set(file.name, file.read),
    rendersInPlace: false,
  };
}
