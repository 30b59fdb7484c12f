// Lays a commit out in a folder of its own.
import { copyFileSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { difference } from 'es-toolkit';
import type { Settings } from '../../model/settings.ts';
import { peekAtMetadata, withLocalDependencies } from '../../render/helm/metadata.ts';
import { statOf } from '../../support/disk.ts';
import { Files } from '../../support/files.ts';
import { isInside, outsideReason } from '../../support/paths.ts';
import { exportCommit, filesChangedSince, git, untrackedFiles } from '../../support/tools/git.ts';
import { checkoutOf } from '../run/context.ts';

export interface BaseTree {
  /** The checkout, and the folder that holds the base's files. */
  root: string;
  tree: string;
  /** Tracked files that differ between the two. */
  changed: string[];
  /** Those that git neither tracks nor ignores. */
  untracked: string[];
}

/** Why a commit cannot serve as a base. */
export interface Obstacle {
  why: string;
  remedy: string;
}

/** The file in `to` that stands where this one does in `from`, if it is there and is no link out. */
export function sameFileIn(file: string, from: string, to: string): string | undefined {
  if (!path.isAbsolute(file) || !isInside(from, file)) return undefined;
  const other = path.join(to, path.relative(from, file));
  return existsSync(other) && !outsideReason(other, to) ? other : undefined;
}

/** The base's copy of a file, if it has one. */
export const atBase = ({ root, tree }: BaseTree, file: string) => sameFileIn(file, root, tree);

/** Where one of the base's files stands, or would stand, today. */
export const inWorkingTree = ({ root, tree }: BaseTree, file: string) => path.join(root, path.relative(tree, file));

const BUILT_DEPENDENCIES = ['*charts/*.tgz', '*Chart.lock', '*requirements.lock'];
const DECLARATIONS = ['Chart.yaml', 'Chart.lock', 'requirements.yaml', 'requirements.lock'];

/** Gives the base what `helm dependency build` left in the checkout, unless it was built from something that changed. */
function lendDependencies({ root, tree, changed, untracked }: BaseTree, built: string[], settings: Settings) {
  const edited = difference([...changed, ...untracked], built);
  const files = new Files(root, settings);
  for (const file of built) {
    const isArchive = file.endsWith('.tgz');
    const [chart, copy] = [path.resolve(file, isArchive ? '../..' : '..'), path.join(tree, path.relative(root, file))];
    const dependencies = peekAtMetadata(chart, files)?.dependencies ?? [];
    if (!dependencies.some(({ name }) => !isArchive || path.basename(file).startsWith(`${name}-`))) continue;
    const origins = [
      ...DECLARATIONS.map((name) => path.join(chart, name)),
      ...withLocalDependencies(chart, files).slice(1),
    ];
    if (edited.some((one) => origins.some((origin) => one.startsWith(origin) && isInside(origin, one)))) continue;
    if (
      outsideReason(file, root) ||
      outsideReason(copy, tree) ||
      !statOf(file)?.isFile() ||
      lstatSync(copy, { throwIfNoEntry: false })
    )
      continue;
    mkdirSync(path.dirname(copy), { recursive: true });
    copyFileSync(file, copy);
  }
}

export async function layOut(ref: string, scratch: string, settings: Settings): Promise<BaseTree | Obstacle> {
  const root = checkoutOf(settings);
  if (root) {
    // The base keeps the checkout's place relative to the working directory, and so every source keeps its name.
    const tree = path.join(scratch, 'tree', isInside(settings.cwd, root) ? path.relative(settings.cwd, root) : '');
    const [isExported, changed, untracked, built] = await Promise.all([
      exportCommit(root, ref, tree, path.join(scratch, 'index')),
      filesChangedSince(root, ref),
      untrackedFiles(root),
      untrackedFiles(root, BUILT_DEPENDENCIES),
    ]);
    if (isExported && changed) {
      const base = { root, tree, changed, untracked };
      lendDependencies(base, built, settings);
      return base;
    }
  }
  if (root && (await git(root, ['rev-parse', '--git-dir'])) === undefined) {
    const remedy = 'Install git. If another user owns the checkout, add it to `safe.directory`.';
    return { why: 'Git cannot read this checkout to find the base', remedy };
  }
  return { why: `The base ${ref} is not in this checkout`, remedy: 'Fetch it first.' };
}
