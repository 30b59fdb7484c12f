import path from 'node:path';
import type { CheckOptions } from '../api.ts';
import { loadProfiles } from '../profile/load.ts';
import { parseLimits } from './limits.ts';
import type { Settings } from './types.ts';

export async function resolveSettings(options: CheckOptions): Promise<Settings> {
  const cwd = path.resolve(options.cwd ?? '.');
  const absolute = (files: string[] = []) =>
    files.map((file) => (file === '-' || file.startsWith('oci://') ? file : path.resolve(cwd, file)));
  const {
    profiles = ['multi-arch'].slice(options.arches || options.taints ? 1 : 0),
    arches = [],
    taints = [],
    kubeVersion,
  } = options;
  return {
    cwd,
    paths: absolute(options.paths ?? (options.archTables ? [] : ['.'])),
    stdin: options.stdin,
    configuredSources: [],
    exclude: { root: cwd, patterns: [] },
    helm: {
      valueFiles: absolute(options.values),
      set: options.set ?? [],
      setString: options.setString ?? [],
      namespace: options.namespace,
      releaseName: options.releaseName,
    },
    archTables: absolute(options.archTables),
    profiles: await loadProfiles({ profiles, arches, taints, kubeVersion, cwd }),
    images: {
      lockFile: path.resolve(cwd, options.images ?? 'arch-lint.lock.yaml'),
      lockRequired: !!options.images,
      declared: [],
      mirrors: {},
      deep: !!options.deep,
    },
    workloads: { kinds: [], spawned: [] },
    policies: absolute(options.policies),
    levels: {},
    tests: 'warning',
    ignores: [],
    failOn: options.failOn ?? 'error',
    requireImages: !!options.requireImages,
    offline: !!options.offline,
    fixes: options.fixes ?? true,
    cache: options.cache ?? true,
    limits: parseLimits(options.limits ?? []),
    notes: [],
  };
}
