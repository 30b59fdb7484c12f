// An install applies crds/ before it asks the cluster for its APIs. `helm template` neither prints nor knows them.
import { type Chart, type ChartFile, type ChartTree, isDependencyOn } from '../../model/chart.ts';
import { apisDefinedBy } from '../../model/api-table.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { ChartRelease, Release, RenderContext } from '../../model/release.ts';
import { asMapping, getOrSet, once, valueAt } from '../../support/data.ts';
import { logLoss } from '../../support/debug.ts';
import { startsWithKeys } from '../../support/keys.ts';
import type { Limits } from '../../support/limits.ts';
import { displayPath } from '../../support/paths.ts';
import { splitDocuments } from '../../support/yaml/documents.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { withoutSchemas } from '../objects/definitions.ts';
import { readObjects } from '../objects/read.ts';

type RenderSettings = RenderContext['settings'];

const CRD_FILE = /^crds\/.*\.(?:ya?ml|json)$/i;
const GROUP = /\bgroup["']?\s*:\s*["']?([a-z\d-]+\.[a-z\d.-]+)/g;

function apisIn(text: string, limits: Limits): string[] {
  try {
    return splitDocuments(text, limits).flatMap((document) =>
      apisDefinedBy(parseYaml(document.text, undefined, limits)),
    );
  } catch (error) {
    return logLoss("a CRD's APIs", error) ?? [];
  }
}

function textsOf({ files }: Chart, names: RegExp): string[] {
  return [...files].filter(([name]) => names.test(name)).map(([, file]) => file.text());
}

/** CRDs run to megabytes, so only those are parsed whose group a chart that asks for APIs spells out. */
function readApis(charts: Chart[], limits: Limits): [Chart, string[]][] {
  const owners = charts.filter(({ files }) => [...files.keys()].some((name) => CRD_FILE.test(name)));
  const code = owners.length > 0 ? charts.flatMap((chart) => textsOf(chart, /^templates\/|^values\.yaml$/)).join() : '';
  if (!code.includes('APIVersions')) return [];
  const asksIndirectly = /APIVersions(?!\.Has\s+"[^"]*")/.test(code);
  const asked = asksIndirectly ? code : (code.match(/APIVersions\.Has\s+"[^"]*"/g) ?? []).join();
  const isNamed = (text: string) => [...text.matchAll(GROUP)].some(([, group = '']) => asked.includes(group));
  const namedIn = (chart: Chart) => textsOf(chart, CRD_FILE).filter(isNamed);
  return owners.map((chart) => [chart, namedIn(chart).flatMap((text) => apisIn(text, limits))]);
}

function isEnabled({ scope }: Chart, { chart, values }: ChartRelease): boolean {
  const switchedBy = (paths: string[][]) => paths.map((path) => valueAt(values().merged, path));
  return chart.charts.every(
    ({ scope: own, switches }) =>
      !switches ||
      !startsWithKeys(scope, own) ||
      isDependencyOn(switchedBy(switches.conditions), switchedBy(switches.tags)),
  );
}

/** A tree's changed copies share its `charts`. */
const known = new WeakMap<ChartTree['charts'], [Chart, string[]][]>();

/** The APIs that the crds/ folders of a chart and of its enabled subcharts bring, in both forms that Helm matches. */
export function ownApiVersions(release: ChartRelease, limits: Limits): string[] {
  const { charts } = release.chart;
  const apisByChart = getOrSet(known, charts, () => readApis(charts, limits));
  return apisByChart.flatMap(([chart, apis]) => (apis.length > 0 && isEnabled(chart, release) ? apis : []));
}

const objectsByBytes = new WeakMap<Buffer, RenderedObject[]>();

/** A long CRD's schemas are parsed only when its whole object is asked for. */
function definitionsIn(text: string, name: string, limits: Limits): RenderedObject[] {
  const documents = new Map(splitDocuments(text, limits).map((document) => [document.line, document.text]));
  return readObjects(withoutSchemas(text), '', name, limits).map((found) => {
    const own = documents.get(found.line) ?? found.text;
    const whole = once(() => asMapping(valueAt(parseYaml(own, undefined, limits), found.pathInDocument)));
    return { ...found, ...(own !== found.text && { text: own, whole }) };
  });
}

function readCrdFile({ read, text, path, name }: ChartFile, template: string, { cwd, limits }: RenderSettings) {
  const file = { text: text(), path, name: path ? displayPath(cwd, path) : name };
  const objects = getOrSet(objectsByBytes, read(), () => definitionsIn(file.text, file.name, limits));
  return objects.map((found): RenderedObject => ({ ...found, template, file }));
}

const objectsByFile = new WeakMap<ChartFile, RenderedObject[]>();

/** The objects in the crds/ folders of a chart and of its enabled subcharts, whatever their hook annotations. */
export function crdsOf(release: Release, settings: RenderSettings): RenderedObject[] {
  if (release.kind !== 'chart' || release.skipsCrds) return [];
  return release.chart.charts.flatMap((chart) => {
    const files = [...chart.files].filter(([name]) => CRD_FILE.test(name));
    if (files.length === 0 || !isEnabled(chart, release)) return [];
    return files.flatMap(([name, file]) =>
      getOrSet(objectsByFile, file, () => readCrdFile(file, `${chart.id}/${name}`, settings)),
    );
  });
}

/** A template may print a CRD from any of the chart's files. */
export function holdsDefinitions({ charts }: ChartTree): boolean {
  const holds = ([name, { text }]: [string, ChartFile]) =>
    CRD_FILE.test(name) ||
    (/\.(?:ya?ml|json|tpl)$/.test(name) && /kind"?: *["']?CustomResourceDefinition/.test(text()));
  return charts.some(({ files }) => [...files].some(holds));
}
