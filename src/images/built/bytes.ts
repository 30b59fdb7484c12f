import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Damaged } from '../../model/image.ts';
import { codeOf } from '../../support/errors.ts';

const CHUNK_BYTES = 256 * 1024;

/** One pass over an archive's bytes. Each range must lie past the one before; it ends early where the file does. */
export interface Pass {
  range: (start: number, length: number) => AsyncIterable<Buffer>;
  close: () => void | Promise<void>;
}

/** Never reads what lies between the ranges. */
export async function plainPass(file: string): Promise<Pass> {
  const handle = await open(file);
  return {
    async *range(start, length) {
      for (let done = 0; done < length;) {
        const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, length - done));
        const { bytesRead } = await handle.read(buffer, 0, buffer.length, start + done);
        if (bytesRead === 0) return;
        done += bytesRead;
        yield buffer.subarray(0, bytesRead);
      }
    },
    close: () => handle.close(),
  };
}

/** Unpacks what lies between the ranges, and drops it. */
export function gzipPass(file: string): Pass {
  // An error reaches the reader through the last stream.
  const stream = pipeline(createReadStream(file), createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  const chunks: AsyncIterator<Buffer, undefined> = stream[Symbol.asyncIterator]();
  const next = () =>
    chunks.next().catch((error: unknown) => {
      throw codeOf(error)?.startsWith('Z_') ? new Damaged('its gzip data is cut short or corrupt') : error;
    });
  let [chunk, offset]: [Buffer, number] = [Buffer.of(), 0];
  return {
    async *range(start, length) {
      for (;;) {
        const piece = chunk.subarray(Math.max(0, start - offset), start + length - offset);
        if (piece.length > 0) yield piece;
        if (offset + chunk.length >= start + length) return;
        const { value } = await next();
        if (!value) return;
        [chunk, offset] = [value, offset + chunk.length];
      }
    },
    close: () => void stream.destroy(),
  };
}
