import { memoizeWeakly } from './data.ts';
import { InputError } from './errors.ts';
import { suggest } from './words.ts';

export const MIB = 1024 * 1024;

/** Bounds on untrusted input. Only a flag or an input raises them: a pull request controls the config. */
export const DEFAULT_LIMITS = {
  /** One run of Helm or Kustomize. On Linux, a run that waits for a busy CPU gets up to four times as long. */
  'render-seconds': 30,
  /** The output of that run. */
  'render-mib': 64,
  /** The renders spent on one chart's switches, and again on its placement values. Past it, a note says so. */
  'explore-renders': 40,
  /** The memory of one run of Helm or Kustomize. */
  'memory-mib': 2048,
  /** One download of a chart, or one Kustomize build with remote bases. */
  'download-seconds': 300,
  /** One file, or one chart with its dependencies and with its archives unpacked. */
  'source-mib': 100,
  /** The files and folders of such a chart, apart from what `.helmignore` lists. */
  'source-files': 50_000,
  /** The releases of one cluster, and the Applications that one generator makes. */
  releases: 2000,
  /** The git revisions that one run reads for its releases. */
  revisions: 100,
  /** The YAML documents in one manifest or render. */
  documents: 200_000,
  /** One YAML document. One with aliases, merges or tags may have an eighth of this. */
  'document-mib': 16,
  /** The nesting depth of a document. */
  'yaml-depth': 200,
  /** The size to which the aliases of one file or render expand. */
  'alias-mib': 16,
  /** One pass of a custom policy over one render. */
  'policy-seconds': 30,
  /** One reply from an image registry. */
  'registry-seconds': 8,
  /** The layers that `--deep` downloads for one build of an image. One layer may unpack to eight times this. */
  'deep-mib': 1024,
  /** The time that `--deep` spends on those layers. */
  'deep-seconds': 120,
  /** What a gzipped `--built` archive unpacks to, and the layers that `--deep` reads from one of its builds. */
  'built-mib': 16_384,
};

export type Limits = typeof DEFAULT_LIMITS;

/** The remedy to put at the end of a refusal. */
export function howToRaise(name: keyof Limits, limits: Limits): string {
  return `If that is intended, raise the limit with --limit ${name}=${limits[name] * 4}.`;
}

export function parseLimits(assignments: string[]): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const assignment of assignments) {
    const [name = '', value] = assignment.split('=').map((part) => part.trim());
    if (!Object.hasOwn(limits, name))
      throw new InputError(`Unknown limit "${name}". ${suggest(name, Object.keys(limits))}`);
    if (!(Number(value) > 0)) throw new InputError(`The limit ${name} needs a number above 0, as in ${name}=300.`);
    limits[name as keyof Limits] = Number(value);
  }
  return limits;
}

/** Keeps one value for each run. A run is known by its limits, which its base shares. */
export const perRun = <Value>(make: (limits: Limits) => Value) => memoizeWeakly(make);
