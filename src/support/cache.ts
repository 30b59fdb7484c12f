import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { memoizeWeakly } from './data.ts';
import { writeAtomically } from './disk.ts';
import { orNothing } from './errors.ts';

const DIGEST_LENGTH = 64;

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export const digestOf = (value: unknown) => sha256(JSON.stringify(value));

/** For a file's bytes, which several digests take in. */
export const digestOfBytes = memoizeWeakly<Buffer, string>(sha256);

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

const CIPHER = 'aes-256-ctr';
const IV_BYTES = 16;

const cipherKey = (key: string) => Buffer.from(sha256(`sealed ${key}`), 'hex');

/** For what may hold a secret. It is encrypted with its key, which the cache does not hold. */
export function writeSealed(namespace: string, key: string, content: Uint8Array): void {
  const iv = randomBytes(IV_BYTES);
  writeCache(namespace, key, Buffer.concat([iv, createCipheriv(CIPHER, cipherKey(key), iv).update(content)]));
}

export function readSealed(namespace: string, key: string): Buffer | undefined {
  const entry = readCache(namespace, key);
  return (
    entry && createDecipheriv(CIPHER, cipherKey(key), entry.subarray(0, IV_BYTES)).update(entry.subarray(IV_BYTES))
  );
}
