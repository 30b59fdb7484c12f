import type { Dirent } from 'node:fs';
import path from 'node:path';
import { digestOf, digestOfBytes } from './cache.ts';
import { compareText, once } from './data.ts';
import { InputError } from './errors.ts';
import type { Limits } from './limits.ts';
import { displayPath, isInside, outsideReason, repositoryRoot } from './paths.ts';
import { type DiskEntry, snapshotOf } from './snapshot.ts';
import { decodeText } from './text.ts';

/** The new text of each file, by its absolute path. The file need not exist yet. */
export type Texts = ReadonlyMap<string, string>;

export type FolderEntry = Pick<Dirent, 'name' | 'isDirectory' | 'isFile' | 'isSymbolicLink'>;

/** What a look turned up: the bytes, or only whether there is a file. */
interface Seen {
  found: Buffer | boolean;
  whereWritten?: () => unknown;
}

/**
 * A repository's files, perhaps with edits. Whatever a source points at is read through here, so nothing outside
 * `root` is, and each file is read once. Paths are absolute.
 */
export class Files {
  readonly cwd: string;
  readonly limits: Limits;
  readonly #disk: ReturnType<typeof snapshotOf>;

  constructor(
    readonly root: string,
    { cwd, limits }: { cwd: string; limits: Limits },
    readonly edits: Texts = new Map(),
    private readonly known = new Map<string, Buffer>(),
    /** Every path that has been read, listed or looked for so far. */
    readonly consulted = new Set<string>(),
    private readonly seen = new Map<string, Seen>(),
  ) {
    this.cwd = cwd;
    this.limits = limits;
    this.#disk = snapshotOf(limits);
  }

  /** The files as they would be with these written. */
  with(edits: Texts): Files {
    return new Files(this.root, this, new Map([...this.edits, ...edits]), this.known, this.consulted, this.seen);
  }

  /** The same files, with a record of their own of what is consulted. */
  apart(): Files {
    return new Files(this.root, this, this.edits, this.known);
  }

  /** The user may name a file elsewhere, but a pull request can turn one in the repository into a link. */
  forNamed(file: string): Files {
    const root = [this.root, repositoryRoot(this.cwd, this.cwd)].find((folder) => isInside(folder, file));
    return new Files(root ?? file, this, this.edits, this.known, this.consulted, this.seen);
  }

  /** As reports spell it. */
  name(file: string): string {
    return displayPath(this.cwd, file);
  }

  realPath(file: string): string {
    return this.#disk.realPath(file);
  }

  outsideReason(file: string): string | undefined {
    return outsideReason(file, this.root, this.#disk.realPath);
  }

  /** Refuses a path that a pull request could point at the runner's secrets. */
  assertInside(file: string): void {
    const reason = this.outsideReason(file);
    if (reason === undefined) return;
    throw new InputError(`This path ${reason}, so it was not read. Put the file itself here, in place of a link.`, {
      file: this.name(file),
    });
  }

  /** What the disk has there, whatever the edits. It does not count as consulted. */
  entry(file: string): DiskEntry | undefined {
    return this.#disk.entry(file);
  }

  isFile(file: string): boolean {
    this.consulted.add(file);
    const found = this.edits.has(file) || (this.entry(file)?.isFile ?? false);
    if (!this.seen.has(file)) this.seen.set(file, { found });
    return found;
  }

  list(folder: string): FolderEntry[] {
    this.consulted.add(folder);
    this.assertInside(folder);
    const entries: FolderEntry[] = [...this.#disk.list(folder)];
    for (const file of this.edits.keys()) {
      if (path.dirname(file) !== folder || this.entry(file)) continue;
      const no = () => false;
      entries.push({ name: path.basename(file), isFile: () => true, isDirectory: no, isSymbolicLink: no });
    }
    return entries.sort((a, b) => compareText(a.name, b.name));
  }

  read(file: string): Buffer {
    this.consulted.add(file);
    const edited = this.edits.get(file);
    if (edited !== undefined) return Buffer.from(edited);
    const known = this.known.get(file);
    if (known) return this.record(file, known);
    this.assertInside(file);
    return this.record(file, this.#disk.read(file, this.name(file)));
  }

  text(file: string): string {
    return this.edits.get(file) ?? decodeText(this.read(file));
  }

  /** Counts bytes among those that were read, also if they came from elsewhere, such as a download. */
  record(name: string, bytes: Buffer): Buffer {
    this.known.set(name, bytes);
    this.seen.set(name, { found: bytes });
    return bytes;
  }

  /** Counts one part of a file that others share, or of a render. Where it is written is kept apart from what it says. */
  recordPart(name: string, value: unknown, whereWritten?: () => unknown): void {
    const portable = JSON.stringify([value]).replaceAll(JSON.stringify(this.root).slice(1, -1), '');
    this.seen.set(name, { found: Buffer.from(portable), whereWritten });
  }

  /**
   * Digests of all that has been read or looked for so far, and of where its parts are written. They are the same in
   * another checkout. A listing counts by the files that were then read.
   */
  digest(): { content: string; layout: () => string } {
    const seen = [...this.seen].map(([file, one]) => ({ ...one, name: this.name(file) }));
    seen.sort((a, b) => compareText(a.name, b.name));
    const content = digestOf(
      seen.map(({ name, found }) => [name, typeof found === 'boolean' ? found : digestOfBytes(found)]),
    );
    const layout = () => digestOf(seen.flatMap(({ whereWritten }) => whereWritten?.() ?? []));
    return { content, layout: once(layout) };
  }
}
