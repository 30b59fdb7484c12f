import type { Settings } from '../settings/types.ts';
import { memoize } from '../support/data.ts';
import { declaredListing } from './declared.ts';
import { readLock } from './lock.ts';
import { canonicalName, parseReference, repositoryOf } from './reference.ts';
import type { ImageAnswer, ImageResolver } from './types.ts';

/** Reads the lock at once, and throws an InputError if it is malformed. */
export function createImageResolver(settings: Settings): ImageResolver {
  const lock = readLock(settings);
  const answer = (reference: string): ImageAnswer => {
    const image = parseReference(reference);
    if (!image) {
      return {
        status: 'unverified',
        platforms: [],
        registry: '',
        repository: '',
        reason: 'not a valid image reference',
      };
    }
    const names = { registry: image.registry, repository: repositoryOf(image) };
    const listing = lock.get(canonicalName(image)) ?? declaredListing(settings.images.declared, reference, image);
    if (!listing) return { status: 'unverified', platforms: [], ...names, reason: 'offline, and not in the lock' };
    return { status: 'known', platforms: listing.platforms, ...names, ...(listing.kind && { kind: listing.kind }) };
  };
  return memoize((reference: string) => Promise.resolve(answer(reference)));
}
