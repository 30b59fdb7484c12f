import { memoize, once } from 'es-toolkit';
import {
  canonicalName,
  type ImageReference,
  type ImageSource,
  type Inspection,
  type Launch,
  type Listing,
} from '../model/image.ts';
import { distinctPlatforms } from '../model/platform.ts';
import type { Settings } from '../model/settings.ts';
import { LookupFailure } from '../support/errors.ts';

/** Both throw LookupFailures. */
export interface Remote {
  list(image: ImageReference): Promise<Required<Listing>>;
  inspect(image: ImageReference, launch: Launch): Promise<Inspection>;
}

/** The door to all network code, which is loaded only for an image that needs a registry. */
export function createRemote(settings: Settings, tagLifetimeMs?: number): Remote {
  const client = once(async () => {
    if (settings.offline) throw new LookupFailure('the run is offline');
    return new (await import('./registry/client.ts')).RegistryClient(settings, tagLifetimeMs);
  });
  const inspector = once(async () => new (await import('./deep/inspect.ts')).Inspector(await client(), settings));
  const ask = async (image: ImageReference) => (await client()).lookUp(image);
  const lookUp = memoize(ask, { getCacheKey: canonicalName });
  return {
    async list(image) {
      const { builds, kind, digest } = await lookUp(image);
      return { platforms: distinctPlatforms(builds.map(({ platform }) => platform)), kind, digest };
    },
    async inspect(image, launch) {
      const { builds } = await lookUp(image);
      return (await inspector()).inspect(image, builds, launch);
    },
  };
}

export function registrySource(remote: Remote): ImageSource {
  return async (image) => ({ ...(await remote.list(image)), inspect: (launch) => remote.inspect(image, launch) });
}
