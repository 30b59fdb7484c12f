import type { Parts, Release, Source } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import type { Files } from '../../support/files.ts';

/** A kind of thing that can be checked. To add one, write a file beside this one and list it in `sources/open.ts`. */
export interface SourceKind {
  name: string;
  /** The path of the source that a named file or folder is, or is a part of; nothing if it is of another kind. */
  identify?(target: string, files: Files): string | undefined;
  /** The ways in which it is installed. Throws an InputError if it is unsafe or incomplete. */
  releases(source: Source, files: Files, settings: Settings): Release[] | Parts | Promise<Release[] | Parts>;
}

/** A source before its name and scenarios are known. */
export type FoundSource = Pick<Source, 'kind' | 'path' | 'root' | 'declared'> & Partial<Pick<Source, 'name'>>;
