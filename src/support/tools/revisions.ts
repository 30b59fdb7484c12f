// Finds what a branch, tag, commit or range of versions stands for, and lays its files out outside the checkout.
import path from 'node:path';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import validRange from 'semver/ranges/valid.js';
import { getOrSet, once } from '../data.ts';
import { createScratch } from '../scratch.ts';
import { exportCommit, git, resolveCommit } from './git.ts';

/** What a CI system knows of a checkout, and can fetch for it. */
interface GitHost {
  defaultBranch?: string;
  /** The two sides of the pull request, or the branch that was pushed. */
  branches: string[];
  fetch: (ref: string) => Promise<string | undefined>;
  tags: () => Promise<string[] | undefined>;
}

const hosts = new Map<string | undefined, GitHost>();

/** The base's copy of a checkout has the same. */
const gitFolderOf = (root: string) => git(root, ['rev-parse', '--absolute-git-dir']);

export async function setGitHost(root: string, host: GitHost): Promise<void> {
  hosts.set(await gitFolderOf(root), host);
}

/** Nothing that git could take for an option, a refspec or an expression. */
export const isRefName = (name: string) => /^\w[\w./+@-]*$/.test(name) && !name.includes('..');

export const isVersionRange = (name: string) =>
  /[*^~<>=|]|\.x\b/i.test(name) && validRange(name.replaceAll(',', ' '), { loose: true }) !== null;

const branchOf = (ref: string) => /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref)?.[1];

const exports = new Map<string, Promise<string | undefined>>();
const exportsFolder = once(() => createScratch().folder);

export class Revisions {
  readonly #commits = new Map<string, Promise<string | undefined>>();

  /** `bases` are what the run compares with. */
  constructor(
    private readonly root: string,
    private readonly bases: string[],
    private readonly offline: boolean,
  ) {}

  readonly #host = once(async () => (hosts.size > 0 ? hosts.get(await gitFolderOf(this.root)) : undefined));

  /** Each ref's commit, and for a symbolic one the ref behind it. */
  readonly #refs = once(async () => {
    const format = '--format=%(refname) %(objectname) %(*objectname) %(symref)';
    const lines = (await git(this.root, ['for-each-ref', format]))?.split('\n') ?? [];
    const rows = lines.map((line) => line.split(' '));
    return new Map(rows.map(([name = '', id = '', tagged, target]) => [name, { commit: tagged || id, target }]));
  });

  /** The branches that the change in hand will reach, for which the working tree stands. */
  readonly #ownBranches = once(async () => {
    const [refs, host] = [await this.#refs(), await this.#host()];
    const known = new Set([...refs.keys()].map(branchOf));
    const stated = host?.defaultBranch ?? branchOf(refs.get('refs/remotes/origin/HEAD')?.target ?? '');
    const usual = ['main', 'master'];
    const inHand = await git(this.root, ['symbolic-ref', '--quiet', 'HEAD']);
    const bases = this.bases.flatMap((base) =>
      [base, `refs/heads/${base}`, `refs/remotes/${base}`].filter((ref) => refs.has(ref)).map(branchOf),
    );
    const defaults = [stated ?? usual.find((name) => known.has(name)) ?? usual].flat();
    return new Set([...defaults, branchOf(inHand ?? ''), ...bases, ...(host?.branches ?? [])]);
  });

  async isWorkingTree(name: string): Promise<boolean> {
    return ['', 'HEAD'].includes(name) || (await this.#ownBranches()).has(name.replace(/^refs\/heads\//, ''));
  }

  /** The highest tag within a range. A shallow clone has too few tags to tell. */
  async #highestTag(range: string, prefix: string, host?: GitHost): Promise<string | undefined> {
    const isShallow = (await git(this.root, ['rev-parse', '--is-shallow-repository'])) === 'true';
    const local = [...(await this.#refs()).keys()].flatMap((ref) => /^refs\/tags\/(.+)/.exec(ref)?.[1] ?? []);
    const tags = (await host?.tags()) ?? (isShallow ? [] : local);
    const versions = tags.flatMap((tag) => (tag.startsWith(prefix) ? tag.slice(prefix.length) : []));
    const highest = maxSatisfying(versions, range.replaceAll(',', ' '), { loose: true });
    return highest === null ? undefined : prefix + highest;
  }

  async #find(name: string, tagPrefix: string): Promise<string | undefined> {
    const host = this.offline ? undefined : await this.#host();
    if (isVersionRange(name)) {
      const tag = await this.#highestTag(name, tagPrefix, host);
      return tag !== undefined && isRefName(tag) ? this.commitOf(`refs/tags/${tag}`) : undefined;
    }
    if (!isRefName(name)) return undefined;
    const refs = await this.#refs();
    const branch = name.replace(/^refs\/heads\//, '');
    // The cluster sees the remote's branch, which may be ahead of the local one.
    const remote = [...refs.keys()].filter((ref) => ref.startsWith('refs/remotes/') && branchOf(ref) === branch);
    const spellings = [`refs/tags/${name}`, `refs/remotes/origin/${branch}`, ...remote, `refs/heads/${name}`, name];
    const found = spellings.map((ref) => refs.get(ref)?.commit).find(Boolean);
    return (
      found ?? (/^[\da-f]{7,64}$/i.test(name) ? await resolveCommit(this.root, name) : undefined) ?? host?.fetch(name)
    );
  }

  /** Nothing if the checkout lacks it, and it cannot be fetched. A range is sought among the tags with `tagPrefix`. */
  commitOf(name: string, tagPrefix = ''): Promise<string | undefined> {
    return getOrSet(this.#commits, `${tagPrefix} ${name}`, () => this.#find(name, tagPrefix));
  }

  /** A folder with the commit's files, called `@` and the start of its id. It goes when the process exits. */
  folderOf(commit: string): Promise<string | undefined> {
    return getOrSet(exports, commit, async () => {
      const folder = path.join(exportsFolder(), `@${commit.slice(0, 12)}`);
      return (await exportCommit(this.root, commit, folder, `${folder}.index`)) ? folder : undefined;
    });
  }
}
