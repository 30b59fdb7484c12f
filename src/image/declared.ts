import { distinctPlatforms, parsePlatform } from './platform.ts';
import { canonicalName, type ImageReference, repositoryOf, splitRegistry } from './reference.ts';
import type { ImageSettings, Listing } from './types.ts';

/** Not a regular expression: a pull request writes the pattern, and could make one backtrack for hours. */
function matchesPattern(pattern: string, text: string): boolean {
  const [head = '', ...middle] = pattern.split('*');
  const tail = middle.pop();
  if (tail === undefined) return text === head;
  let position = head.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.startsWith(head) && text.endsWith(tail) && position <= text.length - tail.length;
}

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
