import { matchesPattern } from '../support/words.ts';
import { canonicalName, type ImageReference, repositoryOf, splitRegistry } from './image.ts';

/** A pattern may use Docker Hub's short names, and with no tag it covers every tag. */
export function covers(pattern: string, image: ImageReference, reference: string): boolean {
  const { registry, path } = splitRegistry(pattern);
  const repository = repositoryOf(image);
  const fullNames = [canonicalName(image), repository, ...(image.tag ? [`${repository}:${image.tag}`] : [])];
  return (
    matchesPattern(pattern, reference) ||
    fullNames.some((name) => matchesPattern(pattern, name) || matchesPattern(`${registry}/${path}`, name))
  );
}
