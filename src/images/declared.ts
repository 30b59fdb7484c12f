import {
  canonicalName,
  repositoryOf,
  splitRegistry,
  type ImageReference,
  type ImageSettings,
  type ImageSource,
  type Listing,
} from '../model/image.ts';
import { distinctPlatforms, parsePlatform } from '../model/platform.ts';
import { matchesPattern } from '../support/words.ts';

/** A pattern may use Docker Hub's short names, and with no tag it covers every tag. */
function covers(pattern: string, reference: string, image: ImageReference): boolean {
  const { registry, path } = splitRegistry(pattern);
  const repository = repositoryOf(image);
  const fullNames = [canonicalName(image), repository, ...(image.tag ? [`${repository}:${image.tag}`] : [])];
  return (
    matchesPattern(pattern, reference) ||
    fullNames.some((name) => matchesPattern(pattern, name) || matchesPattern(`${registry}/${path}`, name))
  );
}

/** The platforms of the config's first pattern that covers the image. */
export function declaredListing(
  declared: ImageSettings['declared'],
  reference: string,
  image: ImageReference,
): Listing | undefined {
  const entry = declared.find(({ pattern }) => covers(pattern, reference, image));
  return entry && { platforms: distinctPlatforms(entry.platforms.map(parsePlatform)) };
}

export function declaredSource({ declared }: ImageSettings): ImageSource {
  return (image, reference) => declaredListing(declared, reference, image);
}
