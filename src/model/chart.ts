import type { Mapping } from '../support/data.ts';
import type { Place } from '../support/errors.ts';
import type { DocumentText } from '../support/yaml/documents.ts';
import type { OpenSource } from './source.ts';

export interface ChartFile {
  /** Its path in a copy of the tree, with forward slashes. A packaged subchart is a folder there. */
  name: string;
  /** The absolute path of the same bytes in the checkout. Absent in a packaged or downloaded chart. */
  path?: string;
  read: () => Buffer;
}

/** A chart or subchart. One that is used under two aliases is two of these, which share their files. */
export interface Chart {
  /** As Helm names it in front of /templates, such as web/charts/db. */
  id: string;
  /** Where its values lie among the top chart's. */
  scope: string[];
  /** Its own files, by their path in the chart, such as templates/a.yaml. */
  files: Map<string, ChartFile>;
  /** What stands for its files where they are not in the checkout: the dependency entry, else the archive. */
  standIn: () => Place | undefined;
}

export interface ChartTree {
  source: OpenSource;
  /** The top chart first; a parent comes before its subcharts. */
  charts: [Chart, ...Chart[]];
}

/** One source of values. */
export interface Layer {
  kind: 'defaults' | 'file' | 'set';
  /** Where `values` lie among the top chart's: empty, but for a subchart's defaults. */
  scope: string[];
  values: Mapping;
  /** Defaults: whose they are. */
  chart?: Chart;
  /** Absolute. Absent for --set, and where the chart is not in the checkout. */
  file?: string;
  /** Of the whole file. */
  text: string;
  /** The part of it that holds `values`. */
  document?: DocumentText;
}

export interface Values {
  /** Lowest first: subcharts' defaults, their parents', each -f file, --set. */
  layers: Layer[];
  /** As Helm merges them, except that a global stays where it was written rather than being copied to subcharts. */
  merged: Mapping;
}
