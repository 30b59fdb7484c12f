import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { realPath } from './paths.ts';

/** Replaces the file in one step, keeping its mode and any link to it. Synchronous, so no signal falls in between. */
export function writeAtomically(file: string, content: string | Uint8Array): void {
  const target = realPath(file);
  const draft = path.join(path.dirname(target), `.${randomUUID()}.tmp`);
  mkdirSync(path.dirname(target), { recursive: true });
  try {
    writeFileSync(draft, content);
    const existing = statSync(target, { throwIfNoEntry: false });
    if (existing) chmodSync(draft, existing.mode);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
