import { Parser, type ReadEntry } from 'tar';

/** The wanted files of a tar archive, gzipped or not, by name without a leading slash. Nothing is written out. */
export function readTar(archive: Buffer, wanted: (name: string) => boolean): Promise<Map<string, Buffer>> {
  return new Promise((resolve, reject) => {
    const files = new Map<string, Buffer>();
    const onReadEntry = (entry: ReadEntry) => {
      const name = entry.path.replace(/^\.?\//, '');
      if (entry.type !== 'File' || !wanted(name)) return void entry.resume();
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk)).on('end', () => files.set(name, Buffer.concat(chunks)));
    };
    const parser = new Parser({ strict: true, onReadEntry });
    parser.on('error', reject).on('end', () => resolve(files));
    parser.end(archive);
  });
}
