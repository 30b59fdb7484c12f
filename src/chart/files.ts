import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from '../support/paths.ts';

/** Files by relative path, with forward slashes. Each is read when it is asked for. */
export type FileSet = Map<string, () => Buffer>;

/** The files under `folder`. Links are followed as Helm follows them, but never out of `root`. */
export function readFolder(folder: string, root: string): FileSet {
  const files: FileSet = new Map();
  const bounds = [realPath(folder), realPath(root)];
  const visit = (current: string, prefix: string, ancestors: string[]) => {
    for (const entry of readdirSync(current, { withFileTypes: true })) {
      const named = path.join(current, entry.name);
      const file = entry.isSymbolicLink() ? realPath(named) : named;
      if (entry.name === '.git' || ancestors.includes(file)) continue;
      if (entry.isSymbolicLink() && !bounds.some((bound) => isInside(bound, file))) continue;
      const kind = entry.isSymbolicLink() ? statSync(file, { throwIfNoEntry: false }) : entry;
      if (kind?.isDirectory()) visit(file, `${prefix}${entry.name}/`, [...ancestors, file]);
      else if (kind?.isFile()) files.set(prefix + entry.name, () => readFileSync(file));
    }
  };
  visit(realPath(folder), '', [realPath(folder)]);
  return files;
}

/** The files of a packaged chart, without the folder that wraps them. */
export async function readPackage(archive: Buffer): Promise<FileSet> {
  const { readTar } = await import('../support/archive.ts');
  const entries = await readTar(archive, (name) => name.includes('/') && !name.split(/[/\\]/).includes('..'));
  return new Map([...entries].map(([name, bytes]) => [name.slice(name.indexOf('/') + 1), () => bytes]));
}

export function filesUnder(files: FileSet, prefix: string): FileSet {
  const inside = [...files].filter(([name]) => name.startsWith(prefix));
  return new Map(inside.map(([name, read]) => [name.slice(prefix.length), read]));
}
