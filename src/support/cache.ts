import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { writeAtomically } from './disk.ts';
import { orNothing } from './errors.ts';

const DIGEST_LENGTH = 64;

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export function cacheFolder(...parts: string[]): string {
  const { ARCH_LINT_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const root =
    ARCH_LINT_CACHE || path.join(XDG_CACHE_HOME || LOCALAPPDATA || path.join(homedir(), '.cache'), 'arch-lint');
  return path.resolve(root, ...parts);
}

/** The stored bytes, or nothing if they are absent or damaged. */
export function readCache(namespace: string, key: string): Buffer | undefined {
  const entry = orNothing(() => readFileSync(cacheFolder(namespace, sha256(key))));
  const content = entry?.subarray(DIGEST_LENGTH);
  return content && entry?.toString('latin1', 0, DIGEST_LENGTH) === sha256(content) ? content : undefined;
}

export function writeCache(namespace: string, key: string, content: string | Uint8Array): void {
  const entry = Buffer.concat([Buffer.from(sha256(content)), Buffer.from(content)]);
  // A full or read-only cache costs only time.
  orNothing(() => writeAtomically(cacheFolder(namespace, sha256(key)), entry, { fsync: false }));
}
