import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { ReadEntry } from 'tar';
import type { Contents } from '../../model/chart.ts';
import { readTar } from '../../support/archive.ts';
import { codeOf, InputError, messageOf } from '../../support/errors.ts';
import type { SizeBudget } from './contents.ts';

export const REPACKAGE = 'Package the chart again with `helm package`.';

/** Where the format's name stands in a tar header. */
const MAGIC_OFFSET = 257;

function inflate(archive: Buffer, budget: SizeBudget): Buffer {
  const tar = gunzipSync(archive, { maxOutputLength: Math.max(1, Math.floor(budget.bytes)) });
  // The tar reader would inflate a second layer of gzip or zstd, without a bound.
  const isCompressed = tar[0] === 0x1f || tar[1] === 0xb5;
  if (isCompressed || tar.toString('latin1', MAGIC_OFFSET, MAGIC_OFFSET + 5) !== 'ustar')
    throw new Error('no tar inside');
  // Helm would give sparse files other names and sizes than we see.
  if (tar.includes(' GNU.sparse.')) throw new Error('it has sparse files');
  return tar;
}

function escapes({ path: name, type }: ReadEntry): boolean {
  return (type !== 'File' && type !== 'Directory') || /^[/\\]|(?:^|[/\\])(?:\.\.(?:[/\\]|$)|[a-z]:)/i.test(name);
}

/** As Helm names a packaged file: without the folder that wraps the chart. */
function nameInChart(name: string): string {
  return path.posix.normalize(name.split(/[/\\]/).slice(1).join('/')).replace(/^\//, '');
}

/** The files of a packaged chart, in memory. `label` names it in errors. */
export async function unpack(archive: Buffer, label: string, budget: SizeBudget): Promise<Contents> {
  const contents: Contents = new Map();
  const names = new Map<string, string>();
  const admit = (name: string, entry: ReadEntry) => {
    if (escapes(entry)) {
      throw new InputError(`${label} holds ${entry.path}, which is a link or leads out of the archive. ${REPACKAGE}`);
    }
    budget.take(0);
    names.set(name, nameInChart(entry.path));
    return true;
  };
  try {
    const tar = inflate(archive, budget);
    budget.take(tar.length);
    for (const [name, bytes] of await readTar(tar, admit)) contents.set(names.get(name) ?? name, () => bytes);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw budget.refusal('source-mib');
    throw new InputError(`${label} is not a chart archive (${messageOf(error)}). ${REPACKAGE}`);
  }
  if (!contents.has('Chart.yaml')) throw new InputError(`${label} holds no Chart.yaml. ${REPACKAGE}`);
  // Helm applies it to a folder, but not to an archive.
  contents.delete('.helmignore');
  return contents;
}
