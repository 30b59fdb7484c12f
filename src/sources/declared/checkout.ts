import path from 'node:path';
import { statOf } from '../../support/disk.ts';
import { InputError, UncheckedError } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { withoutCredentials } from '../../support/network/guard.ts';
import { gitTopLevel } from '../../support/paths.ts';
import { git } from '../../support/tools/git.ts';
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

/** A git repository that a release names. */
export interface GitSource {
  /** Empty where it is not known. */
  url: string;
  /** The folder that its paths start from. */
  top: string;
  /** It is known to be this checkout, whatever its URL. */
  isOwn?: boolean;
}

/** Tells whether a git source is this checkout. */
export class Checkout {
  readonly #remotes: string[];

  constructor(remotes: string[]) {
    this.#remotes = remotes.map(repositoryOf);
  }

  static async at(root: string): Promise<Checkout> {
    const listing = gitTopLevel(root) && (await git(root, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]));
    return new Checkout(listing ? listing.split('\n').map((line) => line.slice(line.indexOf(' ') + 1)) : []);
  }

  /** Throws an UncheckedError if the source's URL shows that it is another repository. */
  assertMayBe({ url }: GitSource, field: Field): void {
    if (url === '' || this.#remotes.length === 0 || this.#remotes.includes(repositoryOf(url))) return;
    throw new UncheckedError(
      `it comes from ${withoutCredentials(url)}, which is no remote of this checkout`,
      field.location(),
      'Run arch-lint in that repository. If this is a fork of it, add it as a remote.',
    );
  }

  /** The absolute path of what `field` names in a source. Throws unless it is in this checkout. */
  resolve(source: GitSource, written: string, field: Field, files: Files): string {
    this.assertMayBe(source, field);
    const target = pathWithin(source.top, written, field, files);
    if (statOf(target) ?? files.isFile(target)) return target;
    if (source.isOwn || this.#remotes.includes(repositoryOf(source.url)))
      throw new InputError(
        `${files.name(target)} does not exist. Correct the path, which starts at the top of the repository.`,
        field.location(),
      );
    const origin = source.url === '' ? 'another repository' : withoutCredentials(source.url);
    throw new UncheckedError(
      `${written} is not in this checkout, so it is taken to be in ${origin}`,
      field.location(),
      'Correct the path, or run arch-lint in that repository.',
    );
  }
}

/** `written`, from `folder`. Throws if that leads out of the repository. */
export function pathWithin(folder: string, written: string, field: Field, files: Files): string {
  const target = path.resolve(folder, `./${written}`);
  const reason = files.outsideReason(target);
  if (reason) throw new InputError(`${written} ${reason}, so it was not read. Correct the path.`, field.location());
  return target;
}
