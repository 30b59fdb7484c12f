import type { Files } from '../support/files.ts';
import type { ChartTree } from './chart.ts';
import type { Release } from './release.ts';
import type { HelmValues } from './settings.ts';

/** One way to install a source, as the config, the ci/ folder and the options describe it. */
export interface Scenario extends Required<HelmValues> {
  name: string;
  /** A file of the chart's ci/ folder. It lies below `valueFiles`. */
  ciFile?: string;
  /** Bare defaults beside ci/ scenarios: a failure to render is only a note. */
  optional: boolean;
}

/** Something to check, before any of it has been read. */
export interface Source {
  /** The name of its `SourceKind`. */
  kind: string;
  /** As reports spell it. */
  name: string;
  /** Absolute; or `-`, or an oci:// address. */
  path: string;
  /** Nothing that the source points at is read outside this folder. */
  root: string;
  scenarios: Scenario[];
}

/** A source that is ready to render. To try a change, open it again on `files.with(edits)`. */
export interface OpenSource extends Source {
  files: Files;
  releases: Release[];
}

/** The chart that the source's releases install, if they install one. */
export function chartOf({ releases }: Pick<OpenSource, 'releases'>): ChartTree | undefined {
  return releases.find((release) => release.kind === 'chart')?.chart;
}
