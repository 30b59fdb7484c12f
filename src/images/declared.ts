import { covers } from '../model/image-pattern.ts';
import { type ImageDeclaration, type FoundImage, ImageNotFound, type ImageReference } from '../model/image.ts';
import type { Settings } from '../model/settings.ts';
import { findInRegistry, type Remote } from './remote.ts';

/** The config's first entry that covers the image. */
export const declarationOf = (image: ImageReference, reference: string, { images }: Settings) =>
  images.declared.find(({ pattern }) => covers(pattern, image, reference));

/** A declaration is a claim, so a run that asks for certainty takes the registry's word where it can get it. */
export async function findDeclared(
  image: ImageReference,
  { platforms, user }: ImageDeclaration,
  remote: Remote,
  settings: Settings,
): Promise<FoundImage> {
  const claimed: FoundImage = { platforms, user, origin: 'declared' };
  if (!settings.requireImages && !settings.images.deep) return claimed;
  try {
    // The project's own image is mended by building it, not by moving to another tag.
    return { ...(await findInRegistry(remote, image)), findLaterTag: undefined };
  } catch (error) {
    return error instanceof ImageNotFound ? { ...claimed, newestRelease: await remote.newestRelease(image) } : claimed;
  }
}
