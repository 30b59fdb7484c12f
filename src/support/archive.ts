import type { ReadEntry } from 'tar';

/**
 * The wanted files of a tar archive, gzipped or not, by name without a leading slash. Nothing is written out.
 * `wanted` sees every entry, links and folders too, and may throw to refuse the archive.
 */
export async function readTar(
  archive: Buffer,
  wanted: (name: string, entry: ReadEntry) => boolean,
): Promise<Map<string, Buffer>> {
  const { Parser } = await import('tar');
  return new Promise((resolve, reject) => {
    const files = new Map<string, Buffer>();
    const onReadEntry = (entry: ReadEntry): void => {
      const name = entry.path.replace(/^\.?\//, '');
      try {
        if (!wanted(name, entry) || entry.type !== 'File') return void entry.resume();
      } catch (error) {
        return parser.abort(error as Error);
      }
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk)).on('end', () => files.set(name, Buffer.concat(chunks)));
    };
    const parser = new Parser({ strict: true, onReadEntry });
    parser.on('error', reject).on('end', () => resolve(files));
    parser.end(archive);
  });
}
