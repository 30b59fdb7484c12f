// Changes files that the user keeps, as `fix` and `matrix --write` do.
import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from './disk.ts';
import { codeOf, InputError, messageOf } from './errors.ts';
import { realPath } from './paths.ts';

export interface NewContent {
  /** Absolute. */
  file: string;
  name: string;
  bytes: Buffer;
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

/** No file is written unless all can be. */
export function writeAll(rewrites: NewContent[]): void {
  const onEach = (action: (rewrite: NewContent) => void) => {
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
