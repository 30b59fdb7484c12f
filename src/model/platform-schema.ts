import * as z from 'zod/mini';
import { parsePlatform } from './platform.ts';

/** Tools list attestations among an image's platforms, so a pasted list may hold this. It matches no node. */
const ATTESTATION = 'unknown/unknown';

/** For the lock, and for the config's declared images. */
export const platformSchema = z.string().check(
  z.refine((text) => text === ATTESTATION || parsePlatform(text) !== undefined, {
    error: ({ input }) =>
      `"${String(input)}" is not a platform. Write it like linux/arm64, linux/arm/v7 or windows/amd64:10.0.20348.`,
  }),
);

/** YAML reads a bare 1000 as a number, so that is taken too. */
export const userSchema = z
  .optional(z.union([z.string(), z.int().check(z.minimum(0))], 'Write it as in USER, such as 65532, "0:0" or nginx.'))
  .check(z.describe("The user that the image's config names. Empty for the default, which is root."));
