import { memoize } from 'es-toolkit';
import { memoizeWeakly } from './data.ts';

const ENCODERS = {
  'utf-8': (text: string) => Buffer.from(text),
  'utf-16le': (text: string) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text: string) => Buffer.from(text, 'utf16le').swap16(),
};

/** As YAML defines it: UTF-16 shows by its byte order mark, or by the zero byte in its first character. */
export function encodingOf([first, second]: Uint8Array): keyof typeof ENCODERS {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

const decoderFor = memoize((encoding: string) => new TextDecoder(encoding));
const decode = (bytes: Uint8Array) => decoderFor(encodingOf(bytes)).decode(bytes);

/** Text as editors and PowerShell save it. If its lines end in a lone carriage return, they get a line feed instead. */
export const decodeText = memoizeWeakly((bytes: Uint8Array): string => {
  const text = decode(bytes);
  return /^[^\r\n]*\r+[^\r\n]/.test(text) ? text.replace(/\r(?!\n)/g, '\n') : text;
});

/** A file's text without its byte order mark, and the way to write a text back as the file was spelled. */
export function decodeForEditing(bytes: Buffer): { text: string; encode: (text: string) => Buffer } {
  const text = decode(bytes);
  const spell = ENCODERS[encodingOf(bytes)];
  const mark = ['', '\uFEFF'].find((start) => spell(start + text).equals(bytes));
  if (mark !== undefined) return { text, encode: (edited) => spell(mark + edited) };
  // Not valid Unicode. One character for each byte keeps them all.
  return { text: bytes.toString('latin1'), encode: (edited) => Buffer.from(edited, 'latin1') };
}

/** A file's lines, without their line breaks. */
export function linesIn(text: string | undefined): string[] {
  return text?.replace(/\r?\n$/, '').split(/\r?\n/) ?? [];
}
