import type { KeyPath } from '../support/data.ts';
import type { Limits } from '../support/limits.ts';
import type { CheckOptions, Level, Location, Note, Progress } from './api.ts';
import type { ImageSettings } from './image.ts';
import type { Profile } from './profile.ts';
import type { CustomPolicy, Rule } from './rule.ts';
import type { WorkloadSettings } from './workload.ts';

/** What Helm is told. Files are absolute. */
export interface HelmValues {
  valueFiles: string[];
  set: string[];
  setString: string[];
  namespace?: string;
  releaseName?: string;
}

/** A mapping of values that is written in the config. */
export interface InlineValues {
  /** As reports spell it. */
  file: string;
  keys: KeyPath;
  /** How many of the `valueFiles` come before it. */
  filesBelow: number;
}

/** How something is installed, and where. */
export interface Installation extends HelmValues {
  inlineValues?: InlineValues[];
  appVersion?: string;
  /** Names, without a version. Absent: the run's profiles. */
  profiles?: string[];
}

/** The version to upgrade from, as the user named it. */
export interface UpgradeFrom {
  /** A git ref, unless there is a `chart`. */
  name: string;
  /** Absolute, or an address. */
  chart?: string;
  location?: Location;
}

/** A source that the config lists. Its settings lie below each scenario's, and a folder's below those of what it holds. */
export interface ConfiguredSource extends Installation {
  /** Absolute, or the address of a chart. */
  path: string;
  /** For a chart of a repository: its name in reports, which stays when its version changes. */
  name?: string;
  /** None: the chart's defaults and its ci/ values. */
  scenarios: (Installation & { name: string })[];
  /** Patterns. */
  skipScenarios: string[];
  upgradeFrom?: UpgradeFrom;
}

/** What is used in place of the charts at an address. */
export interface StandIn {
  /** A chart's, or a repository's. It has no slash at its end. */
  address: string;
  /** Another address, or an absolute path. */
  use: string;
}

export interface Ignore {
  rule?: string;
  workload?: string;
  image?: string;
  profile?: string;
  source?: string;
  scenario?: string;
  reason: string;
  location: Location;
}

/** Options and config, merged and checked. Paths are absolute. */
export interface Settings {
  cwd: string;
  /** As they were given, so that they can be read again at the base. */
  options: CheckOptions;
  /** What to check or search; also `-` and oci:// addresses. Empty when only arch tables are checked. */
  paths: string[];
  stdin?: string;
  configFile?: string;
  /** Scenarios for the sources that have them, whether named in `paths` or found. */
  configuredSources: ConfiguredSource[];
  standIns: StandIn[];
  /** Patterns, as in .gitignore, that a search passes over; relative to `root`. */
  exclude: { root: string; patterns: string[] };
  /** From the options: applied on top of every scenario. */
  helm: Installation;
  archTables: string[];
  profiles: Profile[];
  images: ImageSettings;
  workloads: WorkloadSettings;
  policies: CustomPolicy[];
  /** The folders and files that they were read from. */
  policyPaths: string[];
  /** Ours and the policies'. */
  rules: Rule[];
  levels: Record<string, Level | 'off'>;
  tests: 'error' | 'warning' | 'skip';
  ignores: Ignore[];
  failOn: Level | 'never';
  requireImages: boolean;
  offline: boolean;
  /** Whether fixes are sought. */
  fixes: boolean;
  /** Whether renders are spent to learn which value lies behind a field, and which would place a pod. */
  traceValues: boolean;
  /** Whether the placement values that the user gives are checked for having an effect. */
  checkGivenValues: boolean;
  /** `wanted` is absent where each source decides. `level` is the worst for what only exploring finds. */
  explore: { wanted?: boolean; level: Level };
  cache: boolean;
  base?: string;
  upgradeFrom?: UpgradeFrom;
  changed?: string;
  shard?: Shard;
  limits: Limits;
  /** What the user should hear about how the settings were read. */
  notes: Note[];
  onProgress?: (progress: Progress) => void;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}
