import { fileURLToPath } from 'node:url';

/** A file that ships with the package. This module lies two folders down, as source and as a bundled chunk. */
export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url));
}
