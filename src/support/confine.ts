import path from 'node:path';
import { formatLocation, InputError } from './errors.ts';
import { displayPath, isInside, realPath } from './paths.ts';

/** Why `file` is out of a source's reach once links are followed, if it is. */
export function outsideReason(file: string, root: string): string | undefined {
  const [bound, target] = [realPath(root), realPath(file)];
  if (!isInside(bound, target)) return 'leads outside the repository';
  return path.relative(bound, target).split(path.sep).includes('.git') ? "leads into git's own files" : undefined;
}

/** Refuses a path that a pull request could point at the runner's secrets. */
export function assertInside(file: string, root: string, cwd: string): void {
  const reason = outsideReason(file, root);
  if (reason === undefined) return;
  throw new InputError(`This path ${reason}, so it was not read. Put the file itself here, in place of a link.`, {
    file: displayPath(cwd, file),
  });
}

/** Runs `use` on files that are not in the checkout, so that the place of an error is only named in its message. */
export async function withPlaceInMessage<Result>(use: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await use();
  } catch (error) {
    if (!(error instanceof InputError) || !error.location) throw error;
    throw new InputError(`${formatLocation(error.location)}: ${error.message}`);
  }
}
