import { mkdirSync, readFileSync, statSync, writeFileSync, type Stats } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, InputError, messageOf, orNothing } from './errors.ts';
import { DEFAULT_LIMITS, howToRaise, type Limits, MIB } from './limits.ts';
import { outsideReason } from './paths.ts';
import { decodeText } from './text.ts';

// Unconfined reads, for files that the user names. What a source points at is read through `Files`.

const REMEDIES: Record<string, string> = {
  ENOENT: 'There is no such file. Check the path.',
  ENOTDIR: 'There is no such file. Check the path.',
  EISDIR: 'This is a folder. Name a file.',
  EACCES: 'Permission to read this file is denied. Check its mode and owner.',
};

/** What `file` is once links are followed; nothing if it is absent, out of reach or a link in a circle. */
export function statOf(file: string): Stats | undefined {
  return orNothing(() => statSync(file, { throwIfNoEntry: false }));
}

/** Reads a user's file; `name` is how errors spell it. */
export function readBytes(file: string, name: string, limits: Limits, size?: number): Buffer {
  try {
    if ((size ?? statSync(file).size) <= limits['source-mib'] * MIB) return readFileSync(file);
  } catch (error) {
    throw new InputError(REMEDIES[codeOf(error) ?? ''] ?? `Cannot read this file: ${messageOf(error)}`, { file: name });
  }
  const excess = `This file is larger than ${limits['source-mib']} MiB.`;
  throw new InputError(`${excess} ${howToRaise('source-mib', limits)}`, { file: name });
}

export function readText(file: string, name = file, limits: Limits = DEFAULT_LIMITS): string {
  return decodeText(readBytes(file, name, limits));
}

/** For a file that is read without being named, and so must not be a link that a pull request aimed elsewhere. */
export function assertNoLinkOut(file: string, root: string, name: string): void {
  const reason = outsideReason(file, root);
  if (reason) throw new InputError(`This link ${reason}. Replace it with the file itself.`, { file: name });
}

/** A folder that cannot be listed, or a full disk, fails one source alone. */
export async function explainingDiskFaults<Result>(step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    if (!/^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error;
    throw new InputError(`Cannot read or copy its files: ${messageOf(error)}. Check that path and its permissions.`);
  }
}

/** Replaces the file in one step, keeping its mode, its owner and any link to it. */
export function writeAtomically(file: string, content: string | Uint8Array, options?: writeFileAtomic.Options): void {
  mkdirSync(path.dirname(file), { recursive: true });
  // The library's own write does not notice a full disk, and would put half a file in the place of the whole.
  writeFileAtomic.sync(file, '', { ...options, tmpfileCreated: (draft) => writeFileSync(draft, content) });
}
