import { createReadStream } from 'node:fs';
import path from 'node:path';
import { Damaged } from '../../model/image.ts';
import { statOf } from '../../support/disk.ts';
import { outsideReason } from '../../support/paths.ts';

/** A file in an archive or a folder. */
export interface ArchiveMember {
  size: number;
  chunks: () => AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** Finds a file by its relative path. Throws a LookupFailure for one that must not be read. */
export type Members = (name: string) => ArchiveMember | undefined;

export function folderMembers(folder: string): Members {
  return (name) => {
    const file = path.join(folder, name);
    if (outsideReason(file, folder)) throw new Damaged('one of its files leads out of the folder');
    const stats = statOf(file);
    return stats?.isFile() ? { size: stats.size, chunks: () => createReadStream(file) } : undefined;
  };
}
