import { readFileSync } from 'node:fs';
import path from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import type { Profile } from '../../model/profile.ts';
import { builtPath } from '../../support/paths.ts';
import { groupBy } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { apiVersionsFor } from '../profile/apis.ts';
import { isPreset, unknownProfile } from '../profile/catalog.ts';
import { completeProfile } from '../profile/complete.ts';
import { parseArch, parseKubernetesVersion } from '../profile/spelling.ts';

export interface ProfileChoice {
  /** Preset names, or files relative to `cwd`. */
  profiles: string[];
  arches: string[];
  taints: string[];
  kubeVersion?: string;
  cwd: string;
}

/** The schema takes zod in its full form, a heavy library that a run on presets has no use for. */
// eslint-disable-next-line no-restricted-syntax
export const loadReaders = () => import('./readers.ts');

/** The build stores each preset resolved. */
async function loadProfile(reference: string, cwd: string): Promise<Profile> {
  if (isPreset(reference)) return JSON.parse(readFileSync(builtPath(`presets/${reference}.json`), 'utf8')) as Profile;
  const problem = unknownProfile(reference, cwd);
  if (problem) throw new InputError(problem);
  const { written, ...origin } = (await loadReaders()).readProfileFile(reference, cwd);
  return { ...completeProfile(written), ...origin };
}

function customProfile(arches: string[], taints: string[]): Profile {
  const names = arches.length > 0 ? uniq(arches.map(parseArch)) : ['amd64'];
  const pools = names.map((arch) => ({ name: arch, arch, taints, otherLabels: 'any' as const }));
  return completeProfile({ name: 'custom', pools });
}

function refuseNamesakes(loaded: { origin: string; profile: Profile }[]): void {
  for (const [name, [first, second]] of groupBy(loaded, ({ profile }) => profile.name)) {
    if (!second) continue;
    const remedy = 'Findings are told apart by it, so give one file another "name".';
    throw new InputError(`Two profiles have the name "${name}": ${first.origin} and ${second.origin}. ${remedy}`);
  }
}

/** The profiles of a run, in the order given, and then the one that `arches` and `taints` describe. */
export async function loadProfiles({ profiles, arches, taints, kubeVersion, cwd }: ProfileChoice): Promise<Profile[]> {
  const override = kubeVersion === undefined ? undefined : parseKubernetesVersion(kubeVersion);
  const distinct = uniqBy(profiles, (reference) => (isPreset(reference) ? reference : path.resolve(cwd, reference)));
  const loaded = [];
  for (const origin of distinct) loaded.push({ origin, profile: await loadProfile(origin, cwd) });
  if (arches.length + taints.length > 0) {
    loaded.push({ origin: 'the one from --arch and --taint', profile: customProfile(arches, taints) });
  }
  refuseNamesakes(loaded);
  return loaded.map(({ profile }) => {
    const kubernetesVersion = override?.version ?? profile.kubernetesVersion;
    return {
      ...profile,
      kubernetesVersion,
      kubernetesVersionSuffix: override?.suffix ?? profile.kubernetesVersionSuffix,
      apiVersions: apiVersionsFor(kubernetesVersion, profile.apiVersions),
    };
  });
}
