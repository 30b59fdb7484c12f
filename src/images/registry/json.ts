import type { ZodType } from 'zod';
import { decodeText } from '../../support/text.ts';

/** The value, if this is JSON of that shape. Parse errors are dropped: they quote the text, which may be secret. */
export function readJson<Value>(json: Buffer | string | undefined, schema: ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(typeof json === 'string' ? json : decodeText(json ?? Buffer.of())));
  } catch {
    return undefined;
  }
}
