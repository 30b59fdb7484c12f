import { existsSync, readFileSync, statSync } from 'node:fs';
import { InputError } from '../../support/errors.ts';
import type { Texts } from '../../support/files.ts';
import { displayPath, isInside, outsideReason } from '../../support/paths.ts';
import type { NewContent } from '../../support/rewrite.ts';
import { decodeForEditing } from '../../support/text.ts';

export interface FileRewrite extends NewContent {
  /** Absent for a file that is yet to be made. */
  before?: string;
  after: string;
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
export function rewritesOf(texts: Texts, cwd: string, roots: string[], since: number): FileRewrite[] {
  return [...texts].map(([file, after]) => {
    const name = displayPath(cwd, file);
    refuseUnsafe(file, name, roots, since);
    const old = existsSync(file) ? decodeForEditing(readFileSync(file)) : undefined;
    return { file, name, before: old?.text, after, bytes: old?.encode(after) ?? Buffer.from(after) };
  });
}
