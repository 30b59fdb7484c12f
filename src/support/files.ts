import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DEFAULT_LIMITS, howToRaise, type Limits, MIB } from '../settings/limits.ts';
import { codeOf, InputError, messageOf } from './errors.ts';
import { realPath } from './paths.ts';

const REMEDIES: Record<string, string> = {
  ENOENT: 'There is no such file. Check the path.',
  ENOTDIR: 'There is no such file. Check the path.',
  EISDIR: 'This is a folder. Name a file.',
  EACCES: 'Permission to read this file is denied. Check its mode and owner.',
};

/** UTF-16 shows by its byte order mark, or by the zero byte in its first character. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

/** Text as editors and PowerShell save it. If its lines end in a lone carriage return, they get a line feed instead. */
export function decodeText(bytes: Uint8Array): string {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  return /^[^\r\n]*\r+[^\r\n]/.test(text) ? text.replace(/\r(?!\n)/g, '\n') : text;
}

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
