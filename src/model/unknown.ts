// A value that only the cluster knows, or that is encrypted, is rendered as a word that is valid wherever a name is.
const MARK = 'unknown--';
const ENCRYPTED = /ENC\[AES256_GCM,[^\]]*\]/g;

/** What stands for the value of this name. */
export function unknownValue(name: string): string {
  const words = name.toLowerCase().match(/[a-z\d]+/g) ?? ['value'];
  return MARK + words.join('-');
}

export function holdsUnknown(value: unknown): boolean {
  return typeof value === 'string' && value.includes(MARK);
}

/** The text with each value that SOPS has encrypted made unknown. */
export function withoutEncrypted(text: string): string {
  return text.replace(ENCRYPTED, unknownValue('encrypted'));
}
