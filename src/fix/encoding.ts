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
