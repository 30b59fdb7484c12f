import { posix } from 'node:path';
import type { Parser, ReadEntry } from 'tar';
import { Damaged } from '../../model/image.ts';
import { LookupFailure } from '../../support/errors.ts';
import { howToRaise, type Limits, MIB } from '../../support/limits.ts';
import { digestCheck } from '../registry/content.ts';
import { DAMAGED, decompress } from './decompress.ts';
import { type Header, HEADER_BYTES, readHeader } from './header.ts';

/** How much larger than the download limit a layer may be once unpacked. */
const UNPACKED_FACTOR = 8;

/** Layers that lie on disk may be far larger than ones that must be downloaded. */
export type SizeLimit = 'deep-mib' | 'built-mib';

/** What reading one build may spend. Each method throws once its bound is passed. */
export class Budget {
  readonly #limits: Limits;
  readonly #sizeLimit: SizeLimit;
  readonly #deadline: number;
  #downloaded = 0;

  constructor(limits: Limits, sizeLimit: SizeLimit) {
    this.#limits = limits;
    this.#sizeLimit = sizeLimit;
    this.#deadline = Date.now() + limits['deep-seconds'] * 1000;
  }

  download(bytes: number): void {
    this.#checkSize((this.#downloaded += bytes));
  }

  checkUnpacked(bytes: number): void {
    this.#checkSize(bytes / UNPACKED_FACTOR);
  }

  checkTime(): void {
    if (Date.now() > this.#deadline) throw this.#exceeded('deep-seconds', 'reading its layers takes too long');
  }

  #checkSize(bytes: number): void {
    if (bytes > this.#limits[this.#sizeLimit] * MIB) throw this.#exceeded(this.#sizeLimit, 'its layers are too large');
  }

  #exceeded(limit: keyof Limits, trouble: string): LookupFailure {
    return new LookupFailure(`${trouble}. ${howToRaise(limit, this.#limits).replace(/\.$/, '')}`);
  }
}

export type LayerEntry =
  | { type: 'folder'; opaque?: boolean }
  | { type: 'symlink'; target: string }
  | { type: 'file'; header?: Header; executable: boolean }
  | { type: 'whiteout' };

/** By absolute path. Only what bears on finding a program is kept, and no content. */
export type Layer = Map<string, LayerEntry>;

/** A layer where it is kept: in a registry or in an archive. */
export interface StoredLayer {
  size: number;
  /** Absent in the older format of `docker save`. */
  digest?: string;
  /** Calls `use` with its bytes, afresh for each try. */
  read: (use: (chunks: AsyncIterable<Buffer>) => Promise<Layer>) => Promise<Layer>;
}

const WHITEOUT = '.wh.';
const OPAQUE_MARK = '.wh..wh..opq';
const MAX_ENTRIES = 500_000;
const MAX_PATH_LENGTH = 4096;

/** An archive need not list the folders that its files lie in. */
function addFolders(layer: Layer, folder: string): void {
  for (let path = folder; layer.get(path)?.type !== 'folder'; path = posix.dirname(path)) {
    layer.set(path, { type: 'folder', opaque: layer.has(path) });
  }
}

function addFile(layer: Layer, path: string, entry: ReadEntry): void {
  let head = Buffer.of();
  entry.on('data', (chunk) => {
    if (head.length < HEADER_BYTES) head = Buffer.concat([head, chunk.subarray(0, HEADER_BYTES)]);
  });
  entry.on('end', () => {
    const header = readHeader(head);
    const executable = ((entry.mode ?? 0) & 0o111) !== 0;
    if (header || executable) layer.set(path, { type: 'file', header, executable });
  });
}

function addEntry(layer: Layer, entry: ReadEntry): void {
  const path = posix.resolve('/', entry.path);
  const { dir, base } = posix.parse(path);
  const target = entry.linkpath ?? '';
  addFolders(layer, entry.type === 'Directory' ? path : dir);
  if (base === OPAQUE_MARK) layer.set(dir, { type: 'folder', opaque: true });
  else if (base.startsWith(WHITEOUT)) addWhiteout(layer, posix.join(dir, base.slice(WHITEOUT.length)));
  else if (entry.type === 'SymbolicLink') layer.set(path, { type: 'symlink', target });
  else if (entry.type === 'Link')
    layer.set(path, layer.get(posix.resolve('/', target)) ?? { type: 'symlink', target: `/${target}` });
  else if (entry.type !== 'Directory') addFile(layer, path, entry);
}

/** A whiteout hides what lies in lower layers, never what its own layer holds. */
function addWhiteout(layer: Layer, path: string): void {
  const own = layer.get(path);
  if (!own) layer.set(path, { type: 'whiteout' });
  else if (own.type === 'folder') own.opaque = true;
}

async function createParser(layer: Layer): Promise<Parser> {
  const tar = await import('tar');
  let entries = 0;
  const parser = new tar.Parser({
    strict: true,
    zstd: false,
    onReadEntry(entry) {
      if (Math.max(++entries, layer.size) > MAX_ENTRIES)
        throw new LookupFailure(`a layer has over ${MAX_ENTRIES} files`);
      if (entry.path.length + (entry.linkpath?.length ?? 0) <= MAX_PATH_LENGTH) addEntry(layer, entry);
      entry.resume();
    },
  });
  return parser.on('error', (error: Error) => {
    // An archive with no entries, which builders write for a step that changes nothing, is "unrecognized".
    if (!error.message.includes('Unrecognized archive')) throw new Damaged(DAMAGED);
  });
}

async function* verified(chunks: AsyncIterable<Buffer>, stored: StoredLayer, budget: Budget) {
  const digest = stored.digest === undefined ? undefined : digestCheck(stored.digest);
  let received = 0;
  for await (const chunk of chunks) {
    budget.checkTime();
    if ((received += chunk.length) > stored.size) throw new Damaged('a layer is larger than its manifest says');
    digest?.update(chunk);
    yield chunk;
  }
  digest?.finish();
}

/** Indexes a layer as it streams by. */
export async function readLayer(chunks: AsyncIterable<Buffer>, stored: StoredLayer, budget: Budget): Promise<Layer> {
  const layer: Layer = new Map([['/', { type: 'folder' }]]);
  let isPastEnd = false;
  const parser = (await createParser(layer)).on('eof', () => (isPastEnd = true));
  let unpacked = 0;
  await decompress(verified(chunks, stored, budget), (piece) => {
    budget.checkTime();
    budget.checkUnpacked((unpacked += piece.length));
    // The parser would hoard whatever follows the archive's end.
    if (!isPastEnd) parser.write(piece);
  });
  parser.end();
  return layer;
}
