import { LookupFailure } from '../../support/network/failure.ts';

export const MALFORMED_REFERENCE = 'it is not a valid image reference';

/** The registry says that the tag or digest does not exist. */
export class ImageNotFound extends LookupFailure {
  constructor() {
    super('the registry has no such tag or digest');
  }
}

export function reasonOf(error: unknown): string {
  if (error instanceof LookupFailure) return error.message;
  return `the lookup failed unexpectedly (${error instanceof Error ? error.name : typeof error})`;
}
