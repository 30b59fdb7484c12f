import { InputError } from './errors.ts';
import { suggest } from './words.ts';

export const MIB = 1024 * 1024;

/** Bounds on untrusted input. Only a flag or an input raises them: a pull request controls the config. */
export const DEFAULT_LIMITS = {
  'render-seconds': 30,
  'render-mib': 64,
  'explore-renders': 40,
  'memory-mib': 2048,
  'download-seconds': 300,
  'source-mib': 100,
  'source-files': 50_000,
  releases: 2000,
  revisions: 100,
  documents: 200_000,
  'document-mib': 16,
  'yaml-depth': 200,
  'alias-mib': 16,
  'policy-seconds': 30,
  'registry-seconds': 8,
  'deep-mib': 1024,
  'deep-seconds': 120,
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
