import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** Replaces the file in one step, keeping its mode, its owner and any link to it. */
export function writeAtomically(file: string, content: string | Uint8Array, options?: writeFileAtomic.Options): void {
  mkdirSync(path.dirname(file), { recursive: true });
  // The library's own write does not notice a full disk, and would put half a file in the place of the whole.
  writeFileAtomic.sync(file, '', { ...options, tmpfileCreated: (draft) => writeFileSync(draft, content) });
}
