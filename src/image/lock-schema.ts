// Most runs read a lock, and this form of zod loads in a fraction of the time.
import * as z from 'zod/mini';
import { parsePlatform } from './platform.ts';
import { DIGEST } from './reference.ts';

/** Tools list attestations among an image's platforms, so a pasted list may hold this. It matches no node. */
const ATTESTATION = 'unknown/unknown';

/** For the lock, and for the config's declared images. */
export const platformSchema = z.string().check(
  z.refine((text) => text === ATTESTATION || parsePlatform(text) !== undefined, {
    error: ({ input }) =>
      `"${String(input)}" is not a platform. Write it like linux/arm64, linux/arm/v7 or windows/amd64:10.0.20348.`,
  }),
);

const entrySchema = z
  .strictObject({
    platforms: z.array(platformSchema).check(z.describe('The platforms for which the image is published.')),
    digest: z.optional(z.string().check(z.regex(DIGEST, 'Write sha256: and 64 hexadecimal digits, or leave it out.'))),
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
  version: z.optional(z.literal([1, '1'])),
  images: z.nullish(z.record(z.string(), entrySchema)).check(z.describe('By image reference, spelled as in a pod.')),
});
