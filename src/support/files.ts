import { readFileSync, type Stats, statSync } from 'node:fs';
import { codeOf, InputError, messageOf } from './errors.ts';
import { DEFAULT_LIMITS, howToRaise, type Limits, MIB } from './limits.ts';
import { decodeText } from './text.ts';

const REMEDIES: Record<string, string> = {
  ENOENT: 'There is no such file. Check the path.',
  ENOTDIR: 'There is no such file. Check the path.',
  EISDIR: 'This is a folder. Name a file.',
  EACCES: 'Permission to read this file is denied. Check its mode and owner.',
};

/** What `file` is once links are followed; nothing if it is absent, out of reach or a link in a circle. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Reads a user's file; `name` is how errors spell it. */
export function readBytes(file: string, name = file, limits?: Limits): Buffer {
  try {
    if (!limits || statSync(file).size <= limits['source-mib'] * MIB) return readFileSync(file);
  } catch (error) {
    throw new InputError(REMEDIES[codeOf(error) ?? ''] ?? `Cannot read this file: ${messageOf(error)}`, { file: name });
  }
  const excess = `This file is larger than ${limits['source-mib']} MiB.`;
  throw new InputError(`${excess} ${howToRaise('source-mib', limits)}`, { file: name });
}

export function readText(file: string, name = file, limits: Limits = DEFAULT_LIMITS): string {
  return decodeText(readBytes(file, name, limits));
}
