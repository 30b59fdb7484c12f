import { accessSync, constants, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { codeOf, InputError, messageOf } from '../../support/errors.ts';
import type { Texts } from '../../support/files.ts';
import { displayPath, isInside, outsideReason, realPath } from '../../support/paths.ts';
import { decodeForEditing } from '../../support/text.ts';
import { writeAtomically } from '../../support/disk.ts';

export interface Rewrite {
  /** Absolute. */
  file: string;
  name: string;
  /** Absent for a file that is yet to be made. */
  before?: string;
  after: string;
  bytes: Buffer;
}

function refuseUnsafe(file: string, name: string, roots: string[], since: number): void {
  const refuse = (message: string) => new InputError(`${message} Nothing was written.`, { file: name });
  if (roots.some((root) => isInside(root, file)) && roots.every((root) => outsideReason(file, root))) {
    throw refuse('This is a link out of the repository. To change the file behind it, name that file.');
  }
  const status = statSync(file, { throwIfNoEntry: false });
  if (status && !status.isFile()) throw refuse('This is not a regular file. Give one that can hold the fixes.');
  if (status && status.ctimeMs > since)
    throw refuse('This file changed while its fixes were tried. Run the command again.');
}

/** What writing these texts comes to. Throws if any of the files must not be written. */
export function rewritesOf(texts: Texts, cwd: string, roots: string[], since: number): Rewrite[] {
  return [...texts].map(([file, after]) => {
    const name = displayPath(cwd, file);
    refuseUnsafe(file, name, roots, since);
    const old = existsSync(file) ? decodeForEditing(readFileSync(file)) : undefined;
    return { file, name, before: old?.text, after, bytes: old?.encode(after) ?? Buffer.from(after) };
  });
}

function assertWritable(file: string): void {
  const status = statSync(file, { throwIfNoEntry: false });
  let folder = path.dirname(file);
  while (!existsSync(folder)) folder = path.dirname(folder);
  accessSync(folder, constants.W_OK);
  if (!status) return;
  // The system lets root write any file.
  if ((status.mode & 0o222) === 0) throw new Error('it is read-only');
  accessSync(file, constants.W_OK);
}

/** The fixes were verified together, so no file is written unless all can be. */
export function writeAll(rewrites: Rewrite[]): void {
  const onEach = (action: (rewrite: Rewrite) => void) => {
    for (const rewrite of rewrites) {
      try {
        action(rewrite);
      } catch (error) {
        const cause = codeOf(error) ?? messageOf(error);
        const message = `Cannot write this file (${cause}). Check its mode and its folder's.`;
        throw new InputError(message, { file: rewrite.name });
      }
    }
  };
  onEach(({ file }) => assertWritable(realPath(file)));
  onEach(({ file, bytes }) => {
    // A new file in its place would part it from its other names.
    const isHardLinked = (statSync(file, { throwIfNoEntry: false })?.nlink ?? 1) > 1;
    (isHardLinked ? writeFileSync : writeAtomically)(file, bytes);
  });
}

/** A patch that `git apply` takes. */
export function diffOf(rewrites: Rewrite[]): string {
  const patches = rewrites.map(({ name, before, after, bytes }) => {
    const mark = bytes.toString('utf8', 0, 3) === '\uFEFF' ? '\uFEFF' : '';
    const old = before === undefined ? '/dev/null' : `a/${name}`;
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    return createTwoFilesPatch(old, `b/${name}`, mark + (before ?? ''), mark + after, undefined, undefined, options);
  });
  return patches.join('');
}
