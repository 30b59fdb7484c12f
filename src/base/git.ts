import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../settings/types.ts';
import type { Source } from '../source/types.ts';
import { gitTopLevel, isInside } from '../support/paths.ts';
import { runProgram } from '../support/process.ts';
import { findOnPath } from '../tools/find.ts';

const GIT_SECONDS = 300;

/** Git's output, or nothing if it failed. It writes nothing into the checkout and fetches nothing. */
async function git(root: string, args: string[], env: Record<string, string> = {}): Promise<string | undefined> {
  const program = findOnPath('git');
  if (!program) return undefined;
  const quiet = { GIT_OPTIONAL_LOCKS: '0', GIT_LFS_SKIP_SMUDGE: '1', GIT_TERMINAL_PROMPT: '0' };
  const { ok, stdout } = await runProgram(program, args, {
    cwd: root,
    env: { ...quiet, ...env },
    timeoutSeconds: GIT_SECONDS,
  });
  return ok ? stdout.toString() : undefined;
}

export async function resolveCommit(root: string, ref: string): Promise<string | undefined> {
  return (await git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]))?.trim();
}

const filesIn = (root: string, listing = '') =>
  listing
    .split('\0')
    .filter(Boolean)
    .map((file) => path.join(root, file));

/** Tracked files that differ between a commit and the working tree. */
export async function filesChangedSince(root: string, commit: string): Promise<string[]> {
  return filesIn(
    root,
    await git(root, ['-c', 'diff.autoRefreshIndex=true', 'diff', '--name-only', '--no-renames', '-z', commit, '--']),
  );
}

/** Files that git neither tracks nor ignores. */
export async function untrackedFiles(root: string): Promise<string[]> {
  return filesIn(root, await git(root, ['ls-files', '--others', '--exclude-standard', '-z']));
}

/** Writes a commit's files into `scratch`, through an index of its own. Unlike `git archive`, it drops none. */
export async function exportCommit(root: string, commit: string, scratch: string): Promise<string | undefined> {
  const tree = path.join(scratch, 'tree');
  // The empty .git marks the top of the repository, beyond which nothing is read.
  mkdirSync(path.join(tree, '.git'), { recursive: true });
  const env = { GIT_INDEX_FILE: path.join(scratch, 'index') };
  const whole = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];
  if ((await git(root, [...whole, 'read-tree', commit], env)) === undefined) return undefined;
  const written = await git(root, [...whole, 'checkout-index', '--all', `--prefix=${tree}${path.sep}`], env);
  return written === undefined ? undefined : tree;
}

export function touches(changedFiles: string[], source: Source): boolean {
  const inputs = [source.path, ...source.scenarios.flatMap(({ valueFiles }) => valueFiles)];
  return changedFiles.some((file) => inputs.some((input) => file.startsWith(input) && isInside(input, file)));
}

/** Tells the sources changed since the base or, with none, by the last commit and since. */
export async function recentlyChanged({ cwd, base = 'HEAD~1' }: Settings): Promise<(source: Source) => boolean> {
  const root = gitTopLevel(cwd);
  const changed = root ? await filesChangedSince(root, (await resolveCommit(root, base)) ?? 'HEAD') : [];
  return (source) => touches(changed, source);
}
