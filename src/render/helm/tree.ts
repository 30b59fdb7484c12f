import { constants } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Chart, ChartFile, ChartTree } from '../../model/chart.ts';
import type { OpenSource } from '../../model/source.ts';
import { isMapping, type Mapping, once, unique, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { DEFAULT_LIMITS, MIB } from '../../support/limits.ts';
import { staysInside } from '../../support/paths.ts';
import { decodeText } from '../../support/text.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { lineOfPath, parseYamlTree } from '../../support/yaml/tree.ts';
import { Budget, type Contents } from './contents.ts';

/** A chart's files before its parent has given it a name. */
interface Bundle {
  files: Contents;
  /** Its folder in a copy of the tree. */
  prefix: string;
  /** The folder in the checkout that it may have come from. */
  home?: string;
  /** Whether `files` were read from `home` itself. */
  atHome: boolean;
}

interface Dependency {
  entry: Mapping;
  place: () => Place | undefined;
}

const SUBCHART = /^charts\/([^_./][^/]*(?=\/)|[^_./][^/]*\.tgz$)/;

export function textOf(file: ChartFile): string {
  return decodeText(file.read());
}

function metadataOf(files: Contents, field: 'name' | 'version'): string {
  return String(valueAt(parseYaml(decodeText(files.get('Chart.yaml')?.() ?? Buffer.of())), [field]));
}

/** Opening the source has already held its archives to the run's limits. */
async function readPackage(archive: Buffer, name: string): Promise<Contents> {
  const { unpack } = await import('./package.ts');
  return unpack(
    archive,
    name,
    new Budget({ ...DEFAULT_LIMITS, 'source-mib': constants.MAX_LENGTH / MIB, 'source-files': Infinity }),
  );
}

function filesUnder(files: Contents, prefix: string): Contents {
  const inside = [...files].filter(([name]) => name.startsWith(prefix));
  return new Map(inside.map(([name, read]) => [name.slice(prefix.length), read]));
}

function ownFiles({ files, prefix, home, atHome }: Bundle, root: string): Map<string, ChartFile> {
  const holdsSame = (file: string, read: () => Buffer) =>
    staysInside(root, file) && existsSync(file) && statSync(file).isFile() && readFileSync(file).equals(read());
  const own = [...files].filter(([name]) => !SUBCHART.test(name));
  return new Map(
    own.map(([name, read]) => {
      const file = home && path.join(home, name);
      return [
        name,
        { name: prefix + name, read: once(read), path: file && (atHome || holdsSame(file, read)) ? file : undefined },
      ];
    }),
  );
}

function dependenciesOf(chart: Chart): Dependency[] {
  return ['Chart.yaml', 'requirements.yaml'].flatMap((name) => {
    const file = chart.files.get(name);
    if (!file) return [];
    const text = textOf(file);
    const entries = valueAt(parseYaml(text), ['dependencies']);
    if (!Array.isArray(entries)) return [];
    const document = once(() => parseYamlTree(text));
    return entries.filter(isMapping).map((entry, index) => ({
      entry,
      place: () => (file.path ? { file: file.path, line: lineOfPath(document(), ['dependencies', index]) } : undefined),
    }));
  });
}

function homeOf(parent: Bundle, entryName: string, dependency?: Dependency): string | undefined {
  if (!parent.home) return undefined;
  const vendored = path.join(parent.home, 'charts', entryName);
  if (existsSync(path.join(vendored, 'Chart.yaml'))) return vendored;
  const local = /^file:\/\/(.+)/.exec(String(dependency?.entry.repository))?.[1];
  return local && path.resolve(parent.home, local);
}

/**
 * The names that a subchart goes by. Helm ignores an alias whose version does not fit, and keeps the
 * chart's own name.
 */
async function usesOf(files: Contents, dependencies: Dependency[]): Promise<Map<string, Dependency | undefined>> {
  const name = metadataOf(files, 'name');
  const named = dependencies.filter(({ entry }) => entry.name === name);
  const uses = new Map(named.map((use) => [typeof use.entry.alias === 'string' ? use.entry.alias : name, use]));
  if (uses.has(name)) return uses;
  if (uses.size === 0) return new Map([[name, undefined]]);
  const { default: satisfies } = await import('semver/functions/satisfies.js');
  const fits = ({ entry }: Dependency) =>
    satisfies(metadataOf(files, 'version'), String(entry.version).replaceAll(',', ' '));
  return named.some(fits) ? uses : new Map([...uses, [name, named[0]]]);
}

/** The chart in `bundle`, then its subcharts at every depth. */
async function readCharts(bundle: Bundle, identity: Omit<Chart, 'files'>, root: string): Promise<ChartTree['charts']> {
  const chart: Chart = { ...identity, files: ownFiles(bundle, root) };
  const charts: ChartTree['charts'] = [chart];
  const dependencies = dependenciesOf(chart);
  for (const entryName of unique([...bundle.files.keys()].flatMap((name) => SUBCHART.exec(name)?.[1] ?? []))) {
    const archive = bundle.files.get(`charts/${entryName}`);
    const files = archive ? await readPackage(archive(), entryName) : filesUnder(bundle.files, `charts/${entryName}/`);
    if (!files.has('Chart.yaml')) continue;
    const prefix = `${bundle.prefix}charts/${entryName.replace(/\.tgz$/, '-tgz')}/`;
    const onDisk = bundle.home && path.join(bundle.home, 'charts', entryName);
    const vendored = onDisk && existsSync(onDisk) ? { file: onDisk } : undefined;
    for (const [key, use] of await usesOf(files, dependencies)) {
      const inner = { files, prefix, home: homeOf(bundle, entryName, use), atHome: bundle.atHome && !archive };
      const standIn = () => use?.place() ?? vendored ?? chart.standIn();
      charts.push(
        ...(await readCharts(inner, { id: `${chart.id}/charts/${key}`, scope: [...chart.scope, key], standIn }, root)),
      );
    }
  }
  return charts;
}

async function readTree(source: OpenSource): Promise<ChartTree> {
  const files: Contents = source.contents ?? new Map<string, never>();
  const isLocal = path.isAbsolute(source.path);
  const standIn = isLocal && statSync(source.path).isFile() ? { file: source.path } : undefined;
  const home = isLocal && !standIn ? source.path : undefined;
  const bundle = { files, prefix: '', home, atHome: home !== undefined && source.folder === home };
  return {
    source,
    charts: await readCharts(bundle, { id: metadataOf(files, 'name'), scope: [], standIn: () => standIn }, source.root),
  };
}

const trees = new WeakMap<OpenSource, Promise<ChartTree>>();

/** A chart with its subcharts. Read once for each source. */
export function loadChartTree(source: OpenSource): Promise<ChartTree> {
  const tree = trees.get(source) ?? readTree(source);
  trees.set(source, tree);
  return tree;
}

/** The chart and file behind a template as Helm names it, such as web/charts/db/templates/a.yaml. */
export function findTemplate({ charts }: ChartTree, template = ''): { chart: Chart; file?: ChartFile } {
  const chart = charts.findLast(({ id }) => template.startsWith(`${id}/`)) ?? charts[0];
  return { chart, file: chart.files.get(template.slice(chart.id.length + 1)) };
}
