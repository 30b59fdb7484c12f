import * as z from 'zod';

const host = z.string().regex(/^[^\s/@]+$/, 'Name the registry by its host alone, as in docker.io.');

const address = z
  .string()
  .regex(
    /^(https?:\/\/)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(\/[\w./-]*)?$/,
    "Write the mirror as [https://]host[:port][/prefix]. Its login belongs in Docker's config.",
  );

export const mirrorsSchema = z.record(host, z.array(address));
