export interface EncodedText {
  /** Without a byte order mark. */
  text: string;
  /** Spells a text as the file was spelled, byte order mark included. */
  encode: (text: string) => Buffer;
}

const MARK = '\uFEFF';

const ENCODINGS: [label: string, encode: EncodedText['encode']][] = [
  ['utf-16le', (text) => Buffer.from(text, 'utf16le')],
  ['utf-16be', (text) => Buffer.from(text, 'utf16le').swap16()],
];

/** Decodes a file so that it can be written back byte for byte, even if it is not valid UTF-8. */
export function decodeForEditing(bytes: Buffer): EncodedText {
  const [label, encode] = ENCODINGS.find(([name]) => startsAsText(bytes, name)) ?? [
    'utf-8',
    (text) => Buffer.from(text),
  ];
  const whole = new TextDecoder(label, { ignoreBOM: true }).decode(bytes);
  if (!encode(whole).equals(bytes)) {
    return { text: bytes.toString('latin1'), encode: (text) => Buffer.from(text, 'latin1') };
  }
  const mark = whole.startsWith(MARK) ? MARK : '';
  return { text: whole.slice(mark.length), encode: (text) => encode(mark + text) };
}

/** YAML starts with a byte order mark or with ASCII. */
function startsAsText(bytes: Buffer, label: string): boolean {
  return /^[\uFEFF\t\n\r -~]/.test(new TextDecoder(label, { ignoreBOM: true }).decode(bytes.subarray(0, 2)));
}

/** UTF-16 shows by its byte order mark, or by the zero byte in its first character. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

/** Text as editors and PowerShell save it. If its lines end in a lone carriage return, they get a line feed instead. */
export function decodeText(bytes: Uint8Array): string {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  return /^[^\r\n]*\r+[^\r\n]/.test(text) ? text.replace(/\r(?!\n)/g, '\n') : text;
}
