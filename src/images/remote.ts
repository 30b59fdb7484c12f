// The door to all network code. It is loaded only for an image that needs a registry.
import { canonicalName, type ImageReference } from '../model/image-reference.ts';
import type { ImageAnswer, Launch, Listing } from '../model/image.ts';
import { distinctPlatforms } from '../model/platform.ts';
import type { Settings } from '../model/settings.ts';
import type { Inspector } from './deep/inspect.ts';
import type { Published } from './registry/builds.ts';
import { RegistryClient } from './registry/client.ts';

/** Both throw LookupFailures. */
export interface Remote {
  list(image: ImageReference): Promise<Required<Listing>>;
  inspect(image: ImageReference, launch: Launch): Promise<Pick<ImageAnswer, 'executables' | 'reason'>>;
}

export function createRemote(settings: Settings, tagLifetimeMs?: number): Remote {
  const client = new RegistryClient(settings, tagLifetimeMs);
  const lookups = new Map<string, Promise<Published>>();
  let inspector: Promise<Inspector> | undefined;

  const lookUpOnce = (image: ImageReference) => {
    const lookup = lookups.get(canonicalName(image)) ?? client.lookUp(image);
    lookups.set(canonicalName(image), lookup);
    return lookup;
  };
  return {
    async list(image) {
      const { builds, kind, digest } = await lookUpOnce(image);
      return { platforms: distinctPlatforms(builds.map(({ platform }) => platform)), kind, digest };
    },
    async inspect(image, launch) {
      const { builds } = await lookUpOnce(image);
      inspector ??= import('./deep/inspect.ts').then(({ Inspector }) => new Inspector(client, settings));
      return (await inspector).inspect(image, builds, launch);
    },
  };
}
