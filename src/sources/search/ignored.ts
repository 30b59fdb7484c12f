import { lstatSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readText } from '../../support/disk.ts';
import { displayPath, gitTopLevel, isInside } from '../../support/paths.ts';
import { runProgram } from '../../support/process.ts';
import { findOnPath } from '../../support/tools/find.ts';

/** Patterns as in .gitignore, relative to `folder`. */
export interface Patterns {
  folder: string;
  matcher: Ignore;
}

export function compilePatterns(folder: string, patterns: string | string[]): Patterns {
  return { folder, matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns) };
}

/** Like git, this does not follow a .gitignore that is a link. */
export function readGitignore(folder: string, name = '.gitignore'): Patterns[] {
  const file = path.join(folder, name);
  try {
    return lstatSync(file).isFile() ? [compilePatterns(folder, readText(file))] : [];
  } catch {
    return [];
  }
}

/** Whether the deepest list with an opinion ignores `file`. */
export function isIgnored(lists: Patterns[], file: string, isFolder: boolean): boolean {
  for (const { folder, matcher } of lists.toReversed()) {
    if (!isInside(folder, file)) continue;
    const { ignored, unignored } = matcher.test(displayPath(folder, file) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The lists above `start` that apply inside it. One that ignores `start` itself does not: the user asked for it. */
export function gitignoresAbove(start: string, root: string): Patterns[] {
  const lists: Patterns[] = [];
  for (let folder = start; folder !== root && isInside(root, folder);) {
    folder = path.dirname(folder);
    lists.unshift(...readGitignore(folder));
  }
  return [...readGitignore(root, '.git/info/exclude'), ...lists].filter((list) => !covers(list, start));
}

export function covers(list: Patterns, folder: string): boolean {
  return list.folder !== folder && isIgnored([list], folder, true);
}

/** The files that git tracks under `start` in spite of .gitignore, and the folders that hold them. */
export async function trackedThoughIgnored(start: string): Promise<Set<string>> {
  const tracked = new Set<string>();
  const git = gitTopLevel(start) && findOnPath('git');
  if (!git) return tracked;
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  const { stdout } = await runProgram(git, args, { cwd: start });
  for (const name of stdout.toString().split('\0').filter(Boolean)) {
    for (let file = path.join(start, name); file !== start; file = path.dirname(file)) tracked.add(file);
  }
  return tracked;
}
