import path from 'node:path';
import { displayPath, gitTopLevel, realPath } from '../support/paths.ts';

/** A reported file as GitHub knows it: from the repository's root, with links followed. */
export function repositoryPath(cwd: string, file: string): string {
  const target = realPath(path.resolve(cwd, file));
  const home = realPath(cwd);
  return displayPath(gitTopLevel(home) ?? gitTopLevel(target) ?? home, target);
}

export function encodePath(file: string): string {
  // A lone surrogate, which a name on Windows may hold, has no encoding.
  return file
    .split('/')
    .map((part) => encodeURIComponent(part.replace(/\p{Cs}/gu, '\ufffd')))
    .join('/');
}
