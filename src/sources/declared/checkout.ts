import path from 'node:path';
import type { Settings } from '../../model/settings.ts';
import { holdsUnknown } from '../../model/unknown.ts';
import { Files } from '../../support/files.ts';
import { howToRaise } from '../../support/limits.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { gitTopLevel, isInside } from '../../support/paths.ts';
import { git } from '../../support/tools/git.ts';
import { isRefName, isVersionRange, Revisions } from '../../support/tools/revisions.ts';
import type { Field } from './field.ts';

/** Host and path, which is all that the spellings of one repository share. */
function repositoryOf(url: string): string {
  const bare = url
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^/@]*@/, '');
  return bare
    .replace(/^([^/:]+)(?::\d+\/|:\/?)/, '$1/')
    .replace(/\/$/, '')
    .replace(/\.git$/, '');
}

export interface Revision {
  /** A branch, a tag, a full ref, a commit, or a range of versions. */
  name: string;
  /** What stands before the version in the tags that a range chooses from. */
  tagPrefix?: string;
  /** Where it is chosen. */
  field: Field;
}

/** A git repository that a release names. */
interface GitSource {
  /** Empty where it is not known. */
  url: string;
  revision?: Revision;
  /** It is known to be this checkout, whatever its URL. */
  isOwn?: boolean;
}

/** Says that a chart or folder is a release's, so that neither it nor what its source ignores in it is checked bare. */
export type Deploys = (folder: string, isIgnored?: (file: string) => boolean) => void;

/** The files of a git source. */
export interface GitTree extends GitSource {
  files: Files;
  /** The folder that its paths start from. */
  top: string;
  /** Set only where `files` are a copy of that revision. Nothing in a copy has a line, or may be edited. */
  revision?: Revision;
  deploys: Deploys;
}

function howToFetch(name: string): string {
  if (isVersionRange(name)) return 'Fetch the tags with `git fetch --tags`, and with `--unshallow` in a shallow clone.';
  if (!isRefName(name)) return 'Name a branch, a tag or a commit.';
  if (/^[\da-f]{40,64}$/i.test(name)) return `Fetch it with \`git fetch origin ${name}\`.`;
  if (name.startsWith('refs/') && !name.startsWith('refs/heads/'))
    return `Fetch it with \`git fetch origin ${name}:${name}\`.`;
  return "Fetch it with `git fetch --tags origin '+refs/heads/*:refs/remotes/origin/*'`, or correct its name.";
}

/** Git keeps no empty folder but that of a submodule which was not checked out. */
function isInAbsentSubmodule(target: string, files: Files): boolean {
  let folder = target;
  while (!files.entry(folder) && isInside(files.root, folder)) folder = path.dirname(folder);
  const isEmpty = files.entry(folder)?.isFolder && files.list(folder).length === 0;
  return !!isEmpty && files.isFile(path.join(files.root, '.gitmodules'));
}

/** Tells whether a git source is this checkout, and gives its files. */
export class Checkout {
  readonly #remotes: string[];
  readonly #copied = new Set<string>();

  /** Outside a git checkout there are no `revisions`, and the working tree stands for all. */
  constructor(
    remotes: string[],
    private readonly revisions?: Revisions,
  ) {
    this.#remotes = remotes.map(repositoryOf);
  }

  static async at(root: string, { base, changed, offline }: Settings): Promise<Checkout> {
    if (!gitTopLevel(root)) return new Checkout([]);
    const listing = await git(root, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
    const remotes = listing ? listing.split('\n').map((line) => line.slice(line.indexOf(' ') + 1)) : [];
    return new Checkout(remotes, new Revisions(root, [base ?? [], changed ?? []].flat(), offline));
  }

  async #copyOf({ name, tagPrefix, field }: Revision, revisions: Revisions, files: Files): Promise<Files> {
    if (holdsUnknown(name)) throw field.unchecked('only the cluster knows its git revision');
    const commit = await revisions.commitOf(name, tagPrefix);
    files.recordPart(`the revision ${name}`, commit);
    const label = name.replace(/^refs\/(?:heads|tags)\//, '');
    if (!commit) throw field.unchecked(`its git revision ${label} is not in this checkout`, howToFetch(name));
    const { limits } = files;
    if (!this.#copied.has(commit) && this.#copied.size >= limits.revisions)
      throw field.fault(
        `The releases name more than ${limits.revisions} git revisions. ${howToRaise('revisions', limits)}`,
      );
    this.#copied.add(commit);
    const folder = await revisions.folderOf(commit);
    if (!folder) throw field.unchecked(`git cannot read the files of its revision ${label}`, howToFetch(commit));
    // What the config names, such as a chart's stand-in, is still the working tree's.
    const forNamed = (file: string) => files.forNamed(file);
    return Object.assign(new Files(folder, { cwd: path.dirname(folder), limits }), { forNamed });
  }

  /** Throws an UncheckedError if `field` names another repository, or a revision that is not here. */
  async open(source: GitSource, field: Field, own: Pick<GitTree, 'files' | 'deploys'>): Promise<GitTree> {
    const { url, revision } = source;
    if (url !== '' && this.#remotes.length > 0 && !this.#remotes.includes(repositoryOf(url)))
      throw field.unchecked(
        `it comes from ${withoutCredentials(url)}, which is no remote of this checkout`,
        'Run arch-lint in that repository. If this is a fork of it, add it as a remote.',
      );
    const isOwn = source.isOwn || this.#remotes.includes(repositoryOf(url));
    if (!revision || !this.revisions || (await this.revisions.isWorkingTree(revision.name)))
      return { url, isOwn, files: own.files, top: own.files.root, deploys: own.deploys };
    const files = await this.#copyOf(revision, this.revisions, own.files);
    return { url, isOwn, revision, files, top: files.root, deploys: () => {} };
  }
}

/** The absolute path of what `field` names in a git source. Throws unless it is there. */
export function pathIn(tree: GitTree, written: string, field: Field): string {
  const { files, url, revision } = tree;
  if (holdsUnknown(written)) throw field.unchecked('only the cluster knows its path');
  const target = pathWithin(tree.top, written, field, files);
  if (isInAbsentSubmodule(target, files))
    throw field.unchecked(
      `${written} is in a submodule that is not checked out`,
      revision ? undefined : 'Run `git submodule update --init`.',
    );
  if (files.isFile(target) || files.entry(target)) return target;
  if (tree.isOwn)
    throw field.fault(
      `${revision ? `At ${revision.name}, ${written}` : files.name(target)} does not exist. Correct the path, which starts at the top of the repository.`,
    );
  throw field.unchecked(
    `${written} is not in this checkout, so it is taken to be in ${url === '' ? 'another repository' : withoutCredentials(url)}`,
    'Correct the path, or run arch-lint in that repository.',
  );
}

/** `written`, from `folder`. Throws if that leads out of the repository. */
export function pathWithin(folder: string, written: string, field: Field, files: Files): string {
  const target = path.resolve(folder, `./${written}`);
  const reason = files.outsideReason(target);
  if (reason) throw field.fault(`${written} ${reason}, so it was not read. Correct the path.`);
  return target;
}
