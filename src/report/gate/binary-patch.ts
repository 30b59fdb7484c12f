// Git's binary patch (see gitformat-pack, "Deltified representation") names what stays by its offsets, and quotes none of it.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { diffWordsWithSpace } from 'diff';
import { chunk } from 'es-toolkit';
import type { Replacement } from './edits.ts';

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_IN_LINE = 52;
const LONGEST_INSERT = 0x7f;
const LONGEST_COPY = 0xffffff;

interface Piece {
  value: string;
  added?: boolean;
  removed?: boolean;
}

function piecesOf(lines: string[], changes: Replacement[]): Piece[] {
  let next = 0;
  const pieces = changes.flatMap(({ line, before, after }) => {
    const kept = { value: lines.slice(next, line - 1).join('') };
    next = line - 1 + before.length;
    return [kept, ...diffWordsWithSpace(before.join(''), after.join(''))];
  });
  return [...pieces, { value: lines.slice(next).join('') }];
}

const sizeOf = (size: number): number[] => (size < 0x80 ? [size] : [0x80 | (size & 0x7f), ...sizeOf(size >>> 7)]);
const littleEndian = (value: number, bytes: number) =>
  Array.from({ length: bytes }, (_, at) => (value >>> (8 * at)) & 0xff);

function instructionsOf(pieces: Piece[]): number[] {
  let offset = 0;
  return pieces.flatMap(({ value, added, removed }) => {
    const bytes = Buffer.from(value);
    if (added) return chunk([...bytes], LONGEST_INSERT).flatMap((part) => [part.length, ...part]);
    const copies: number[] = [];
    for (let done = 0; !removed && done < bytes.length; done += LONGEST_COPY)
      copies.push(
        0xff,
        ...littleEndian(offset + done, 4),
        ...littleEndian(Math.min(bytes.length - done, LONGEST_COPY), 3),
      );
    offset += bytes.length;
    return copies;
  });
}

/** A letter for the number of bytes, then five digits for each four of them. */
function base85Line(bytes: number[]): string {
  const groups = chunk(bytes, 4).map((four) => {
    const number = Buffer.concat([Buffer.from(four)], 4).readUInt32BE();
    return [4, 3, 2, 1, 0].map((power) => DIGITS.charAt(Math.floor(number / 85 ** power) % 85)).join('');
  });
  return `${DIGITS.charAt(9 + bytes.length)}${groups.join('')}\n`;
}

const blobId = (bytes: Buffer) => createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** `lines` are the old file's, with their line breaks. */
export function binaryPatch(name: string, lines: string[], changes: Replacement[]): string {
  const pieces = piecesOf(lines, changes);
  const before = Buffer.from(lines.join(''));
  const after = Buffer.from(pieces.map(({ value, removed }) => (removed ? '' : value)).join(''));
  const delta = Buffer.from([...sizeOf(before.length), ...sizeOf(after.length), ...instructionsOf(pieces)]);
  const body = chunk([...deflateSync(delta)], BYTES_IN_LINE)
    .map(base85Line)
    .join('');
  const header = `diff --git a/${name} b/${name}\nindex ${blobId(before)}..${blobId(after)}\n`;
  return `${header}GIT binary patch\ndelta ${delta.length}\n${body}\n`;
}
