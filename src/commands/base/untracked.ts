import path from 'node:path';
import { uniq } from 'es-toolkit';
import type { Note } from '../../model/api.ts';
import type { Settings } from '../../model/settings.ts';
import { isInside, realPath } from '../../support/paths.ts';
import { trackedFiles } from '../../support/tools/git.ts';

/**
 * The profiles with a file that git does not track. The base borrows today's, so it would seem to have had all that a
 * change to that file brings.
 */
export async function untrackedProfiles(root: string, { profiles, cwd }: Settings) {
  const top = realPath(root);
  const whole = (file: string) => realPath(path.resolve(cwd, file));
  const files = uniq(profiles.flatMap((profile) => profile.files ?? []));
  const inside = files.map(whole).filter((file) => isInside(top, file));
  const tracked = inside.length > 0 ? await trackedFiles(top, inside) : [];
  const untracked = files.filter((file) => !tracked.includes(whole(file)));
  const usersOf = (file: string) => profiles.filter((profile) => profile.files?.includes(file)).map(({ name }) => name);
  const notes = untracked.map((file): Note => {
    const effect = `every finding on ${usersOf(file).join(', ')} is reported`;
    return {
      message: `Git does not track this profile, so it cannot be the base's, and ${effect}. Commit it, or name the file that it is imported from.`,
      location: { file },
    };
  });
  return { names: untracked.flatMap(usersOf), notes };
}
