// Most runs read a lock, and this form of zod loads in a fraction of the time.
import * as z from 'zod/mini';
import { DIGEST } from '../model/image-reference.ts';
import { platformSchema } from '../model/platform-schema.ts';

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
