let listener: ((secret: string) => void) | undefined;

/** For a host that masks its log: `mask` is told each password and token that is decoded or earned from now on. */
export function onSecret(mask: (secret: string) => void): void {
  listener = mask;
}

export function announceSecret(secret: string | undefined): void {
  if (secret) listener?.(secret);
}
