// Finding, digesting and rendering a source all look at the same files. A run asks the disk about each only once.
import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { compareText, getOrSet } from './data.ts';
import { readBytes, statOf } from './disk.ts';
import { orNothing } from './errors.ts';
import { type Limits, MIB, perRun } from './limits.ts';
import { realPath } from './paths.ts';

/** What is at a path, once links are followed. */
export interface DiskEntry {
  isFile: boolean;
  isFolder: boolean;
  isLink: boolean;
  size: number;
}

/** Files beyond this much are read again, so that memory stays bounded. */
const KEPT_BYTES = 16 * MIB;

function entryAt(file: string): DiskEntry | undefined {
  const own = orNothing(() => lstatSync(file, { throwIfNoEntry: false }));
  const isLink = own?.isSymbolicLink() ?? false;
  const stats = isLink ? statOf(file) : own;
  return stats && { isFile: stats.isFile(), isFolder: stats.isDirectory(), isLink, size: stats.size };
}

class Snapshot {
  readonly #entries = new Map<string, DiskEntry | undefined>();
  readonly #listings = new Map<string, Dirent[]>();
  readonly #realPaths = new Map<string, string>();
  readonly #bytes = new Map<string, Buffer>();
  readonly #byName = new Map<string, Buffer>();
  #room = KEPT_BYTES;

  constructor(private readonly limits: Limits) {}

  /** Nothing if it is absent, out of reach or a link that leads nowhere. */
  entry(file: string): DiskEntry | undefined {
    return getOrSet<string, DiskEntry | undefined>(this.#entries, file, () => entryAt(file));
  }

  list(folder: string): readonly Dirent[] {
    const read = () => readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    return getOrSet(this.#listings, folder, read);
  }

  readonly realPath = (file: string): string => {
    const entry = this.entry(file);
    if (entry?.isFile && !entry.isLink) return path.join(this.realPath(path.dirname(file)), path.basename(file));
    return getOrSet(this.#realPaths, file, () => realPath(file));
  };

  /**
   * `name` is how errors spell it. The base's copy of an unchanged file gives the very same buffer, so that what has
   * been worked out from one serves for both.
   */
  read(file: string, name: string): Buffer {
    const kept = this.#bytes.get(file);
    if (kept) return kept;
    const fresh = readBytes(file, name, this.limits, this.entry(file)?.size);
    const twin = this.#byName.get(name);
    const bytes = twin?.equals(fresh) ? twin : fresh;
    const cost = bytes === twin ? 0 : bytes.length;
    if (cost <= this.#room) {
      this.#bytes.set(file, bytes);
      this.#byName.set(name, bytes);
      this.#room -= cost;
    }
    return bytes;
  }
}

export const snapshotOf = perRun((limits) => new Snapshot(limits));
