// The library's parser reads every byte and gives no offsets, so it is asked only to decode the headers.
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Header, HeaderData } from 'tar';
import { Damaged } from '../../model/image.ts';
import { InputError } from '../../support/errors.ts';
import { howToRaise, type Limits, MIB } from '../../support/limits.ts';
import { MAX_DOCUMENT_BYTES } from '../registry/content.ts';
import { gzipPass, type Pass, plainPass } from './bytes.ts';
import type { ArchiveMember, Members } from './members.ts';

const BLOCK = 512;
const GZIP_MAGIC = '1f8b';
const MAX_EXTENSION_BYTES = 4096;
const MAX_LINKS = 8;
/** Going back in gzip means unpacking it all again, so this much of its JSON is kept from the first pass. */
const KEPT_BYTES = 32 * MIB;

interface TarEntry {
  header: Header;
  start: number;
  size: number;
}

const bytesAt = (pass: Pass, start: number, length: number) => buffer(pass.range(start, length));
const tidy = (name: string) => posix.join('/', name).slice(1);

async function decodeHeader(block: Buffer, extension: HeaderData | undefined): Promise<Header | undefined> {
  const tar = await import('tar');
  try {
    const header = new tar.Header(block, 0, extension);
    header.linkpath = extension?.linkpath ?? header.linkpath;
    const isSound = header.cksumValid && Number.isSafeInteger(header.size ?? 0) && (header.size ?? 0) >= 0;
    return isSound || header.nullBlock ? header : undefined;
  } catch {
    return undefined;
  }
}

/** A long name or a large size stands in an entry of its own, before the one that it is about. */
async function extensionIn({ header, start, size }: TarEntry, pass: Pass): Promise<HeaderData | undefined> {
  if (!/ExtendedHeader|Long/.test(header.type)) return undefined;
  if (size > MAX_EXTENSION_BYTES) return {};
  const text = (await bytesAt(pass, start, size)).toString();
  if (header.type === 'ExtendedHeader') return (await import('tar')).Pax.parse(text);
  const [name] = text.split('\0', 1);
  if (header.type === 'NextFileHasLongPath') return { path: name };
  return header.type === 'NextFileHasLongLinkpath' ? { linkpath: name } : {};
}

async function* entriesOf(pass: Pass, limits: Limits, isPacked: boolean): AsyncIterable<TarEntry> {
  const refusal = (limit: keyof Limits, excess: string) =>
    new InputError(`This archive ${excess}. ${howToRaise(limit, limits)}`);
  let extension: HeaderData | undefined;
  for (let [position, count] = [0, 0]; ; count++) {
    if (count > limits['source-files']) throw refusal('source-files', `has over ${limits['source-files']} files`);
    const block = await bytesAt(pass, position, BLOCK);
    const header = block.length === BLOCK ? await decodeHeader(block, extension) : undefined;
    if (header?.nullBlock) return;
    if (!header && position === 0) throw new Damaged('it is neither a tar archive nor a gzipped one');
    if (!header) throw new Damaged(block.length < BLOCK ? 'it is cut short' : 'one of its tar headers is corrupt');

    const entry = { header, start: position + BLOCK, size: header.size ?? 0 };
    position = entry.start + Math.ceil(entry.size / BLOCK) * BLOCK;
    if (isPacked && position > limits['built-mib'] * MIB)
      throw refusal('built-mib', `unpacks to more than ${limits['built-mib']} MiB`);
    const more = await extensionIn(entry, pass);
    extension = more && { ...extension, ...more };
    if (!more) yield entry;
  }
}

async function during<Result>(opening: Pass | Promise<Pass>, use: (pass: Pass) => Promise<Result>): Promise<Result> {
  const pass = await opening;
  try {
    return await use(pass);
  } finally {
    await pass.close();
  }
}

/** Indexes a tar archive, gzipped or not. A file is read only when asked for, and nothing is written out. */
export async function tarMembers(file: string, limits: Limits): Promise<Members> {
  const isPacked = (await during(plainPass(file), (pass) => bytesAt(pass, 0, 2))).toString('hex') === GZIP_MAGIC;
  const openPass = () => (isPacked ? gzipPass(file) : plainPass(file));
  const streamed = (start: number, size: number): ArchiveMember => ({
    size,
    async *chunks() {
      const pass = await openPass();
      try {
        yield* pass.range(start, size);
      } finally {
        await pass.close();
      }
    },
  });

  /** A text stands for a link to that name. */
  const members = new Map<string, ArchiveMember | string>();
  let room = isPacked ? KEPT_BYTES : -1;
  await during(openPass(), async (pass) => {
    for await (const { header, start, size } of entriesOf(pass, limits, isPacked)) {
      const [name, target] = [tidy(header.path ?? ''), header.linkpath ?? ''];
      if (header.type === 'SymbolicLink') members.set(name, tidy(posix.join(posix.dirname(name), target)));
      if (header.type === 'Link') members.set(name, tidy(target));
      if (header.type !== 'File') continue;
      const bytes = size <= Math.min(room, MAX_DOCUMENT_BYTES) ? await bytesAt(pass, start, size) : undefined;
      const isKept = bytes !== undefined && /^[{[]/.test(bytes.toString('latin1', 0, 1));
      members.set(name, isKept ? { size, chunks: () => [bytes] } : streamed(start, size));
      if (isKept) room -= size;
    }
  });

  return (name) => {
    let found = members.get(tidy(name));
    for (let links = 0; typeof found === 'string' && links < MAX_LINKS; links++) found = members.get(found);
    return typeof found === 'string' ? undefined : found;
  };
}
