import { finished } from 'node:stream/promises';
import zlib from 'node:zlib';
import { Damaged } from '../../model/image.ts';
import { LookupFailure } from '../../support/errors.ts';

type Decoder = zlib.Gunzip;
type Sink = (unpacked: Buffer) => void;

const GZIP_MAGIC = '1f8b';
const ZSTD_MAGIC = '28b52ffd';
const MAGIC_BYTES = 4;

export const DAMAGED = 'a layer could not be unpacked';

/** Runtimes go by a layer's first bytes, not by its media type. Nothing for a plain archive. */
function decoderFor(start: Buffer): (() => Decoder) | undefined {
  const magic = start.toString('hex', 0, MAGIC_BYTES);
  if (magic.startsWith(GZIP_MAGIC)) return zlib.createGunzip;
  if (magic !== ZSTD_MAGIC) return undefined;
  const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Decoder };
  if (!createZstdDecompress) throw new LookupFailure('a layer is packed with zstd, which needs Node 22.15 or later');
  return createZstdDecompress;
}

/** A decoder that hands its output to `sink` piece by piece, so that a small input cannot fill the memory. */
class Frame {
  readonly #decoder: Decoder;
  readonly #done: Promise<void>;

  constructor(decoder: Decoder, sink: Sink) {
    this.#decoder = decoder.on('data', (unpacked: Buffer) => {
      try {
        sink(unpacked);
      } catch (error) {
        decoder.destroy(error as Error);
      }
    });
    this.#done = finished(decoder, { writable: false }).catch((error: unknown) => {
      throw error instanceof LookupFailure ? error : new Damaged(DAMAGED);
    });
  }

  /** Returns what lies past the frame's end. */
  async write(chunk: Buffer): Promise<Buffer> {
    const before = this.#decoder.bytesWritten;
    await Promise.race([this.#done, new Promise((resolve) => this.#decoder.write(chunk, resolve))]);
    return chunk.subarray(this.#decoder.bytesWritten - before);
  }

  end(): Promise<void> {
    this.#decoder.end();
    return this.#done;
  }
}

/** Unpacks a layer into `sink`. Node's zstd decoder stops after one frame, and zstd:chunked layers have many. */
export async function decompress(chunks: AsyncIterable<Buffer>, sink: Sink): Promise<void> {
  let pending: Buffer = Buffer.of();
  let format: { createDecoder?: () => Decoder } | undefined;
  let frame: Frame | undefined;
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    if (!format && pending.length < MAGIC_BYTES) continue;
    format ??= { createDecoder: decoderFor(pending) };
    if (!format.createDecoder) {
      sink(pending);
      pending = Buffer.of();
      continue;
    }
    frame ??= new Frame(format.createDecoder(), sink);
    while ((pending = await frame.write(pending)).length > 0) {
      await frame.end();
      frame = new Frame(format.createDecoder(), sink);
    }
  }
  await frame?.end();
}
