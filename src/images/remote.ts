import { memoize, once } from 'es-toolkit';
import {
  canonicalName,
  type FoundImage,
  type ImageKind,
  type ImageReference,
  type Inspection,
  type Launch,
  type Listing,
  type OtherTag,
  type Platform,
} from '../model/image.ts';
import { distinctPlatforms } from '../model/platform.ts';
import type { Settings } from '../model/settings.ts';
import { LookupFailure } from '../support/errors.ts';
import { publishedInspector } from './deep/published.ts';
import { OtherTags } from './other-tags.ts';
import { RegistryClient } from './registry/client.ts';

export interface RegistryListing extends Listing {
  kind: ImageKind;
  digest: string;
}

/** The first two throw LookupFailures. The others give nothing where they cannot find out. */
export interface Remote {
  list(image: ImageReference): Promise<RegistryListing>;
  inspect(image: ImageReference, launch: Launch): Promise<Inspection>;
  userOf(image: ImageReference): Promise<string | undefined>;
  laterTag(image: ImageReference, nodes: Platform[]): Promise<OtherTag | undefined>;
  newestRelease(image: ImageReference): Promise<OtherTag | undefined>;
}

const silently = <Result>(attempt: Promise<Result>) => attempt.catch(() => undefined);

/** The door to all network code, which stays shut in an offline run. */
export function createRemote(settings: Settings, tagLifetimeMs?: number): Remote {
  const online = <Part>(open: () => Part | Promise<Part>) =>
    once(async () => (settings.offline ? Promise.reject(new LookupFailure('the run is offline')) : open()));
  const client = online(() => new RegistryClient(settings, tagLifetimeMs));
  const otherTags = online(() => new OtherTags(settings));
  const inspector = online(async () => publishedInspector(await client(), settings));
  const byImage = { getCacheKey: canonicalName };
  const lookUp = memoize(async (image: ImageReference) => (await client()).lookUp(image), byImage);
  const userOf = async (image: ImageReference) => (await client()).userOf(image, (await lookUp(image)).builds);
  return {
    async list(image) {
      const { builds, kind, digest } = await lookUp(image);
      return { platforms: distinctPlatforms(builds.map(({ platform }) => platform)), kind, digest };
    },
    async inspect(image, launch) {
      const { builds } = await lookUp(image);
      return (await inspector())(image, builds, launch);
    },
    userOf: memoize((image: ImageReference) => silently(userOf(image)), byImage),
    laterTag: (image, nodes) => silently(otherTags().then((tags) => tags.later(image, nodes))),
    newestRelease: (image) => silently(otherTags().then((tags) => tags.newestRelease(image))),
  };
}

/** Throws a LookupFailure. */
export async function findInRegistry(remote: Remote, image: ImageReference): Promise<FoundImage> {
  return {
    ...(await remote.list(image)),
    origin: 'registry',
    readUser: () => remote.userOf(image),
    findLaterTag: (nodes) => remote.laterTag(image, nodes),
    inspect: (launch) => remote.inspect(image, launch),
  };
}
