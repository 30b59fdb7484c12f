import path from 'node:path';
import { statOf, writeAtomically } from '../disk.ts';
import { gitTopLevel } from '../paths.ts';
import { type RunOptions, runProgram } from '../process.ts';
import { findOnPath } from './find.ts';

const GIT_SECONDS = 300;

const trusted = new Set<string>();

/** Lets git read a checkout that another user owns, as in a container job. */
export function trustCheckout(root: string): void {
  trusted.add(root);
}

/** Git asks who owns a repository only when it has to find it. Before 2.38, `safe.directory` can be set only in a file. */
function locationOf(folder: string): RunOptions['env'] {
  const root = gitTopLevel(folder);
  return root && trusted.has(root) ? { GIT_DIR: path.join(root, '.git'), GIT_WORK_TREE: root } : {};
}

/** Git's output, or nothing if it failed. It never prompts. */
export async function git(root: string, args: string[], env?: RunOptions['env']): Promise<string | undefined> {
  const program = findOnPath('git');
  if (!program) return undefined;
  const quiet = {
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LFS_SKIP_SMUDGE: '1',
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
  };
  const { ok, stdout } = await runProgram(program, args, {
    cwd: root,
    env: { ...quiet, ...locationOf(root), ...env },
    timeoutSeconds: GIT_SECONDS,
  });
  return ok ? stdout.toString().trimEnd() : undefined;
}

/** The arguments that name a ref's commit, whatever the ref looks like. */
const commitOf = (ref: string) => ['--end-of-options', `${ref}^{commit}`];

export function resolveCommit(root: string, ref: string): Promise<string | undefined> {
  return git(root, ['rev-parse', '--verify', '--quiet', ...commitOf(ref)]);
}

const filesIn = (root: string, listing = '') =>
  listing
    .split('\0')
    .filter(Boolean)
    .map((file) => path.join(root, file));

/** Tracked files that differ between a commit and the working tree. Nothing if git fails. */
export async function filesChangedSince(root: string, ref: string): Promise<string[] | undefined> {
  // Refreshing would rewrite the index. Without that, only a diff that counts lines passes over a file merely touched.
  const diff = ['-c', 'diff.autoRefreshIndex=false', 'diff', '--numstat', '--no-renames', '-z', ...commitOf(ref), '--'];
  const listing = await git(root, diff);
  return listing === undefined ? undefined : filesIn(root, listing.replace(/(?<=^|\0)[\d-]+\t[\d-]+\t/g, ''));
}

/** Those of these files and folders that git tracks. */
export async function trackedFiles(root: string, among: string[]): Promise<string[]> {
  const args = ['--literal-pathspecs', 'ls-files', '--recurse-submodules', '-z', '--', ...among];
  return filesIn(root, await git(root, args));
}

/** Files that git neither tracks nor ignores; or, with `patterns`, all that match and are not tracked. */
export async function untrackedFiles(root: string, patterns?: string[]): Promise<string[]> {
  const which = patterns ? ['--', ...patterns] : ['--exclude-standard'];
  return filesIn(root, await git(root, ['ls-files', '--others', '-z', ...which]));
}

/** Writes a commit's files into `tree`, through an index of its own. Unlike `git archive`, it drops none. */
export async function exportCommit(root: string, ref: string, tree: string, index: string): Promise<boolean> {
  const env = { GIT_INDEX_FILE: index };
  const whole = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];
  if ((await git(root, [...whole, 'read-tree', ...commitOf(ref)], env)) === undefined) return false;
  const written = await git(root, [...whole, 'checkout-index', '--all', `--prefix=${tree}${path.sep}`], env);
  // This .git marks the top of the repository, and gives the copy the checkout's remotes and revisions.
  const dotGit = path.join(root, '.git');
  const link = statOf(dotGit)?.isDirectory() ? dotGit : await git(root, ['rev-parse', '--absolute-git-dir']);
  writeAtomically(path.join(tree, '.git'), `gitdir: ${link}\n`, { fsync: false });
  if (trusted.has(root)) trusted.add(tree);
  return written !== undefined;
}
