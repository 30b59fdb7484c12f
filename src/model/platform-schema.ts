import * as z from 'zod/mini';
import { parsePlatform } from './platform.ts';

/** For the lock, and for the config's declared images. */
export const platformSchema = z.string().check(
  z.refine((text) => text === ATTESTATION || parsePlatform(text) !== undefined, {
    error: ({ input }) =>
      `"${String(input)}" is not a platform. Write it like linux/arm64, linux/arm/v7 or windows/amd64:10.0.20348.`,
  }),
);
