import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { canonicalName, DIGEST, type ImageReference, type Listing, parseReference } from '../model/image.ts';
import { platformSchema, userSchema } from '../model/platform-schema.ts';
import { distinctPlatforms, formatPlatform, parsePlatform } from '../model/platform.ts';
import type { Settings } from '../model/settings.ts';
import { readText } from '../support/disk.ts';
import { displayPath } from '../support/paths.ts';
import { parseUserDocument, refuseRepeatedKeys, userDocument } from '../support/yaml/user-document.ts';

// Most runs read a lock, and this form of zod loads in a fraction of the time.

const entrySchema = z
  .strictObject({
    platforms: z.array(platformSchema).check(z.describe('The platforms for which the image is published.')),
    user: userSchema,
    digest: z
      .optional(z.string().check(z.regex(DIGEST, 'Write sha256: and 64 hexadecimal digits, or leave it out.')))
      .check(z.describe('The entry also answers for a pod that pins this digest, and --deep reads it.')),
    resolved: z
      .optional(z.enum(['index', 'manifest']))
      .check(z.describe('What the registry served. `arch-lint lock` refreshes only the entries that have this key.')),
  })
  .check(
    z.refine(({ platforms, resolved }) => platforms.length > 0 || resolved, {
      path: ['platforms'],
      error: 'List at least one, such as linux/amd64.',
    }),
  );

export const lockSchema = z.strictObject({
  version: z.optional(z.literal([1, '1'])).check(z.describe('The version of this format.')),
  images: z.nullish(z.record(z.string(), entrySchema)).check(z.describe('By image reference, spelled as in a pod.')),
});

export interface LockEntry extends Listing {
  /** As the file spells it. */
  key: string;
  image: ImageReference;
}

/** By canonical name. */
export type Lock = Map<string, LockEntry>;

export function parseLock(text: string, file: string): Lock {
  const lock: Lock = new Map();
  const spelled = (entry: LockEntry) => entry.platforms.map(formatPlatform).join();
  const top = userDocument(text, file);
  const entries = Object.entries(parseUserDocument(top, lockSchema).images ?? {});
  // The search needs a slow second parse, so it waits for a sign that some platforms were lost.
  if ((text.match(/\bplatforms["']? *:/g)?.length ?? 0) > entries.length) refuseRepeatedKeys(top);
  for (const [key, given] of entries) {
    const mistake = (message: string) => top.at('images', key).fault(message);
    const image = parseReference(key);
    if (!image) {
      throw mistake(`"${key}" is not an image reference. Spell it as in a pod; patterns belong in the config.`);
    }
    const platforms = distinctPlatforms(given.platforms.map(parsePlatform));
    const entry = { key, image, platforms, kind: given.resolved, digest: given.digest, user: given.user?.toString() };
    const twin = lock.get(canonicalName(image));
    if (twin && spelled(twin) !== spelled(entry)) {
      throw mistake(`"${key}" is the same image as "${twin.key}", but lists other platforms. Remove one of them.`);
    }
    lock.set(canonicalName(image), twin ?? entry);
  }
  return lock;
}

/** The lock as a check uses it: a tag's entry also answers for a pod that pins the entry's digest. */
export function readLock({ cwd, images: { lockFile, lockRequired } }: Settings): Lock {
  if (!lockRequired && !existsSync(lockFile)) return new Map();
  const name = displayPath(cwd, lockFile);
  const lock = parseLock(readText(lockFile, name), name);
  const byDigest = [...lock.values()].flatMap((entry): [string, LockEntry][] =>
    entry.digest ? [[canonicalName({ ...entry.image, digest: entry.digest }), entry]] : [],
  );
  return new Map([...byDigest, ...lock]);
}
