import type { KeyPath, Mapping } from '../support/data.ts';
import type { Place } from '../support/errors.ts';
import type { YamlPlace } from '../support/yaml/place.ts';

/** A chart's files by relative path, with forward slashes. Each is read when it is asked for. */
export type Contents = Map<string, () => Buffer>;

export interface ChartFile {
  /** Its path in a copy of the tree, with forward slashes. A packaged subchart is a folder there. */
  name: string;
  /** The absolute path of the same bytes in the checkout. Absent in a packaged or downloaded chart. */
  path?: string;
  read: () => Buffer;
  text: () => string;
}

/** A chart or subchart. One that is used under two aliases is two of these. */
export interface Chart {
  /** As Helm names it in front of /templates, such as web/charts/db. */
  id: string;
  /** Where its values lie among the top chart's. */
  scope: string[];
  isLibrary: boolean;
  /** A dependency's `condition` and `tags`, as keys among the top chart's values. */
  switches?: { conditions: string[][]; tags: string[][] };
  /** Its own files, by their path in the chart, such as templates/a.yaml. */
  files: Map<string, ChartFile>;
  /** The documents of its values.yaml. Parsed on first use. */
  defaults: () => ValuesLayer[];
  /** What stands for its files where they are not in the checkout: the dependency entry, else the archive. */
  standIn: () => Place | undefined;
}

/** Where a values.schema.json refers to a file or URL. */
export interface OutsideSchema extends Place {
  address: string;
}

/** A chart with its dependencies, known to be safe to hand to Helm. */
export interface ChartTree {
  /** The top chart first; a parent comes before its subcharts. */
  charts: [Chart, ...Chart[]];
  /** What Helm loads. A packaged subchart is still an archive here. */
  contents: Contents;
  /** The chart's folder in the checkout. Absent if it is packaged. */
  home?: string;
  /** Whether `home` holds just these contents, so that Helm needs no copy. */
  rendersInPlace: boolean;
  /** With any of these, Helm must be told to skip schemas: it would load whatever a pull request names. */
  outsideSchemas: OutsideSchema[];
}

/** The chart and file behind a template as Helm names it, such as web/charts/db/templates/a.yaml. */
export function findTemplate({ charts }: ChartTree, template = ''): { chart: Chart; file?: ChartFile } {
  const chart = charts.findLast(({ id }) => template.startsWith(`${id}/`)) ?? charts[0];
  return { chart, file: chart.files.get(template.slice(chart.id.length + 1)) };
}

/** A value as that template spells it below `.Values`, among the top chart's. */
export function valuePathOf(tree: ChartTree, template: string | undefined, keys: KeyPath): KeyPath {
  return keys[0] === 'global' ? keys : [...findTemplate(tree, template).chart.scope, ...keys];
}

/** A template as Helm names it, without the top chart's name. */
export const pathInChart = (template: string) => template.slice(template.indexOf('/') + 1);

/** Values as one document holds them, wherever that is. */
export interface ValuesLayer {
  /** `ci`: from the chart's ci/ folder. `user`: given by whoever installs it. `generated`: made up by a probe. */
  role: 'defaults' | 'ci' | 'user' | 'set' | 'generated';
  /** Where `values` lie among the top chart's: empty, but for a subchart's defaults. */
  scope: string[];
  values: Mapping;
  /** Where `values` are written. Absent for --set and generated values. */
  at?: YamlPlace;
  /** Without `at`: where a value was given, though it cannot be edited there. */
  placeOf?: (path: KeyPath) => YamlPlace | undefined;
  /** Defaults: whose they are. */
  chart?: Chart;
}

/** What Helm is handed with one -f. */
export interface GivenValues {
  role: 'ci' | 'user' | 'generated';
  text: () => string;
  /** One for each document, and one even if there is none. */
  layers: () => ValuesLayer[];
  /** A file that Helm can read for itself, if there is one. */
  fileForHelm?: () => string | undefined;
}

export interface Values {
  /** Lowest first: subcharts' defaults, their parents', each -f file, --set. */
  layers: ValuesLayer[];
  /** As Helm merges them, except that a global stays where it was written rather than being copied to subcharts. */
  merged: Mapping;
}

/** Helm's rule for a dependency: its first condition that is a boolean, else its tags, else on. */
export function isDependencyOn(conditions: unknown[], tags: unknown[]): boolean {
  const decided = conditions.find((value) => typeof value === 'boolean');
  return decided ?? (tags.includes(true) || !tags.includes(false));
}
