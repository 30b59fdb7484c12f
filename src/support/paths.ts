import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path as reports spell it: relative to `cwd`, with forward slashes. */
export function displayPath(cwd: string, file: string): string {
  return path.relative(cwd, path.resolve(cwd, file)).split(path.sep).join('/') || '.';
}

const leadsOut = (route: string) => route === '..' || route.startsWith(`..${path.sep}`) || path.isAbsolute(route);

export function isInside(folder: string, file: string): boolean {
  return !leadsOut(path.relative(folder, file));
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
export function outsideReason(file: string, root: string): string | undefined {
  const target = realPath(file);
  // A real path lies below no link, so a root that it starts with is real already.
  const route = target.startsWith(root + path.sep)
    ? target.slice(root.length + 1)
    : path.relative(realPath(root), target);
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
