import path from 'node:path';
import { readText } from '../support/files.ts';
import { parseYaml } from '../support/yaml.ts';
import type { Pool, Profile } from './types.ts';

export interface ProfileChoice {
  /** Preset names, or files relative to `cwd`. */
  profiles: string[];
  arches: string[];
  taints: string[];
  kubeVersion?: string;
  cwd: string;
}

type Written = Omit<Partial<Pool>, 'nodes' | 'taints'> & {
  name: string;
  arch: string | string[];
  os?: string;
  nodes?: number | Pool['nodes'];
  taints?: string[];
};

function poolOf({ arch, os = 'linux', nodes, taints = [], ...rest }: Written): Pool {
  return {
    zones: [],
    labels: {},
    requirements: [],
    otherLabels: 'none',
    reserved: false,
    daemonSets: true,
    ...rest,
    platforms: [arch].flat().map((name) => ({ os, arch: name.split('/')[0] ?? name, variant: name.split('/')[1] })),
    nodes: typeof nodes === 'number' ? { min: nodes, max: nodes } : nodes,
    taints: taints.map((taint) => {
      const [, key = '', value = '', effect] = /^([^=:]+)=?([^:]*):(\w+)$/.exec(taint) ?? [];
      return { key, value, effect: effect as 'NoSchedule' };
    }),
  };
}

export function loadProfiles({ profiles, arches, taints, cwd }: ProfileChoice): Promise<Profile[]> {
  const written = profiles.map((file) => ({
    name: path.parse(file).name,
    ...(parseYaml(readText(path.resolve(cwd, file))) as { pools: Written[] }),
  }));
  if (arches.length > 0)
    written.push({ name: 'custom', pools: arches.map((arch) => ({ name: arch, arch, taints, otherLabels: 'any' })) });
  return Promise.resolve(
    written.map((profile) => ({ apiVersions: [], rules: {}, ...profile, pools: profile.pools.map(poolOf) })),
  );
}
