import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** An empty step, `.` or `..`, or on Windows the other slash. */
const UNTIDY = path.sep === '/' ? /(?:^|\/)\.{0,2}(?:\/|$)/ : /(?:^|\\)\.{0,2}(?:\\|$)|\//;

/** `path.relative`, which is slow, without its work for a path that plainly lies below the folder. */
function routeFrom(folder: string, file: string): string {
  const below = file.startsWith(folder + path.sep) ? file.slice(folder.length + 1) : '';
  return UNTIDY.test(below) ? path.relative(folder, file) : below;
}

/** A path as reports spell it: relative to `cwd`, with forward slashes. */
export function displayPath(cwd: string, file: string): string {
  return routeFrom(cwd, path.isAbsolute(file) ? file : path.resolve(cwd, file)).replaceAll(path.sep, '/') || '.';
}

const leadsOut = (route: string) => route === '..' || route.startsWith(`..${path.sep}`) || path.isAbsolute(route);

export function isInside(folder: string, file: string): boolean {
  return !leadsOut(routeFrom(folder, file));
}

/** `file` with its links followed, as far as it exists. */
export function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

const OUTSIDE = 'leads outside the repository';

/** Why `file` must not be read on behalf of the repository at `root`, once links are followed; nothing if it may be. */
export function outsideReason(file: string, root: string, follow = realPath): string | undefined {
  const route = routeFrom(follow(root), follow(file));
  if (leadsOut(route)) return OUTSIDE;
  return route.split(path.sep).includes('.git') ? "leads into git's own files" : undefined;
}

export function gitTopLevel(start: string): string | undefined {
  if (existsSync(path.join(start, '.git'))) return start;
  const parent = path.dirname(start);
  return parent === start ? undefined : gitTopLevel(parent);
}

/** The folder outside which nothing that `target` points at may be read. */
export function repositoryRoot(cwd: string, target: string): string {
  const checkout = gitTopLevel(cwd);
  // A link in the checkout must not make another repository the root.
  if (checkout && isInside(checkout, target) && outsideReason(target, checkout) === OUTSIDE) return checkout;
  return gitTopLevel(target) ?? (isInside(cwd, target) ? cwd : target);
}

/** A file that ships with the package. This module lies two folders down, as source and as a bundled chunk. */
export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../${name}`, import.meta.url));
}

/** A file that the build wrote. A bundle reads those beside it, and the source reads those in build/. */
export function builtPath(name: string): string {
  const isBundled = import.meta.url.endsWith('.js');
  return isBundled ? fileURLToPath(new URL(`../${name}`, import.meta.url)) : assetPath(`build/${name}`);
}

/** Whether it is the address of a chart, rather than a path. */
export const isRemote = (path: string) => /^(?:oci|https?):\/\//.test(path);
