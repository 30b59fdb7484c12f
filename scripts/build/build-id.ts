import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../src/support/cache.ts';

/** A digest of everything that runs, so that no cached result outlives the code that gave it. */
export function writeBuildId(): void {
  const digests = readdirSync('build', { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => sha256(readFileSync(path.join(entry.parentPath, entry.name))));
  writeFileSync('build/build-id', `${sha256(digests.sort().join())}\n`);
}
