import type { Copies } from '../support/copies.ts';
import type { Files } from '../support/files.ts';
import type { YamlFile } from '../support/yaml/place.ts';
import type { ChartTree, GivenValues, Values } from './chart.ts';
import type { Settings } from './settings.ts';

interface AnyRelease {
  /** Tells it from the other releases of its source. */
  scenario: string;
  namespace: string;
  /** A failure to render is only a note. */
  optional?: boolean;
}

/** Made by `chartRelease`, or from another by `withValues`. */
export interface ChartRelease extends AnyRelease {
  kind: 'chart';
  chart: ChartTree;
  /** The release's name. */
  name: string;
  /** Lowest first, as for helm -f. */
  given: GivenValues[];
  set: string[];
  setString: string[];
  /** The chart's defaults and all of the above. Parsed on first use, which a clean run is spared. */
  values: () => Values;
}

export interface KustomizationRelease extends AnyRelease {
  kind: 'kustomization';
  folder: string;
  files: Files;
}

export interface ManifestRelease extends AnyRelease {
  kind: 'manifest';
  /** It has no path if it is standard input. */
  file: YamlFile;
}

/** One way to install something: all that a render needs, but for the cluster. */
export type Release = ChartRelease | KustomizationRelease | ManifestRelease;

/** What Helm is told about the cluster. Profiles that agree on it share a render. */
export interface RenderTarget {
  kubeVersion: string;
  apiVersions: string[];
}

/** What a render needs beside the release. */
export interface RenderContext {
  settings: Pick<Settings, 'cwd' | 'limits' | 'offline'>;
  copies: Copies;
}
