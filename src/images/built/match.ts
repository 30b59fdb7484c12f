import { uniq, uniqBy } from 'es-toolkit';
import { covers } from '../../model/image-pattern.ts';
import { canonicalName, type ImageReference, repositoryOf } from '../../model/image.ts';
import { formatPlatform } from '../../model/platform.ts';
import { groupBy } from '../../support/data.ts';
import type { BuiltImage } from './images.ts';

/** One `--built`, read. */
export interface Archive {
  name?: string;
  /** As reports spell it. */
  file: string;
  images: BuiltImage[];
}

export interface Match {
  archive: Archive;
  built: BuiltImage;
}

/** 0 is the closest. Nothing if it does not stand for the image at all. */
function distance({ archive: { name }, built }: Match, image: ImageReference, reference: string): number | undefined {
  if (name !== undefined && !covers(name, image, reference)) return undefined;
  const namesakes = built.names.filter((own) => repositoryOf(own) === repositoryOf(image));
  const isSame = (own: ImageReference) => canonicalName(own) === canonicalName(image) || built.digest === image.digest;
  if (namesakes.some(isSame)) return 0;
  if (name === undefined) return undefined;
  if (namesakes.length > 0) return 1;
  return name.includes('*') ? 3 : 2;
}

/** The built images that come closest to this one. Several may be its builds, each from a runner of its own. */
export function closestTo(image: ImageReference, reference: string, archives: Archive[]): Match[] {
  const all = archives.flatMap((archive) => archive.images.map((built) => ({ archive, built })));
  const byDistance = groupBy(all, (match) => distance(match, image, reference) ?? Infinity);
  const least = Math.min(...byDistance.keys());
  if (least === Infinity) return [];
  // Builds that were given one NAME belong together, even if only one of them bears the image's own name.
  const closest = byDistance.get(least) ?? [];
  const isFellow = ({ archive }: Match) =>
    archive.images.length === 1 &&
    archive.name?.includes('*') === false &&
    closest.some((match) => match.archive.name === archive.name);
  return uniq([...closest, ...all.filter(isFellow)]);
}

/** Whether these could be the builds of one image: no platform comes twice, and no archive calls them different things. */
export function areOneImage(matches: Match[]): boolean {
  const platforms = uniqBy(matches, ({ built }) => built.digest).flatMap(({ built }) =>
    uniq(built.builds.map(({ platform }) => formatPlatform(platform))),
  );
  // A NAME without a wildcard says that its archives belong together.
  const groups = groupBy(matches, ({ archive }) => (archive.name?.includes('*') ? undefined : archive));
  const areNamedAlike = (own: Match[]) =>
    uniq(own.flatMap(({ built }) => (built.names[0] ? repositoryOf(built.names[0]) : []))).length <= 1;
  return uniq(platforms).length === platforms.length && [...groups.values()].every(areNamedAlike);
}
