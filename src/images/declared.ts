import { covers } from '../model/image-pattern.ts';
import {
  type ImageDeclaration,
  type FoundImage,
  ImageNotFound,
  type ImageReference,
  type ImageSettings,
  type ImageSource,
} from '../model/image.ts';
import type { Settings } from '../model/settings.ts';
import { findInRegistry, type Remote } from './remote.ts';

/** The config's first entry that covers the image. */
export function declarationOf(
  { declared }: ImageSettings,
  image: ImageReference,
  reference: string,
): ImageDeclaration | undefined {
  return declared.find(({ pattern }) => covers(pattern, image, reference));
}

/** A declaration is a claim, so a run that asks for certainty takes the registry's word where it can get it. */
export function declaredSource({ images, requireImages }: Settings, remote: Remote): ImageSource {
  return async (image, reference) => {
    const declaration = declarationOf(images, image, reference);
    if (!declaration) return undefined;
    const claimed: FoundImage = { platforms: declaration.platforms, user: declaration.user, origin: 'declared' };
    if (!requireImages && !images.deep) return claimed;
    try {
      // The project's own image is mended by building it, not by moving to another tag.
      return { ...(await findInRegistry(remote, image)), findLaterTag: undefined };
    } catch (error) {
      return error instanceof ImageNotFound
        ? { ...claimed, newestRelease: await remote.newestRelease(image) }
        : claimed;
    }
  };
}
