import type { Profile } from '../../model/profile.ts';
import type { Release } from '../../model/release.ts';
import { probeToken } from '../../probe/render/runner.ts';
import { chartRelease } from '../../render/helm/values.ts';
import { leavesOf } from '../../support/keys.ts';
import { matchesPattern } from '../../support/words.ts';

/** Whether the profile excludes the namespace from its policies, protects it, or gives it a quota. */
function singlesOut(profile: Profile, namespace: string): boolean {
  return leavesOf(profile).some(
    ({ path, value }) =>
      path.some((key) => /namespace/i.test(String(key))) &&
      (path.includes(namespace) || (typeof value === 'string' && matchesPattern(value, namespace))),
  );
}

/** The releases' namespace, if the answer would be another in one that the profile knows nothing of. */
export async function decisiveNamespace(
  releases: Release[],
  profile: Profile,
  answersAlike: (releases: Release[]) => Promise<boolean>,
): Promise<string | undefined> {
  const namespace = releases.find((release) => singlesOut(profile, release.namespace))?.namespace;
  if (namespace === undefined) return undefined;
  const elsewhere = { namespace: probeToken(0) };
  const moved = releases.map((release) =>
    release.kind === 'chart' ? chartRelease({ ...release, ...elsewhere }) : { ...release, ...elsewhere },
  );
  return (await answersAlike(moved)) ? undefined : namespace;
}
