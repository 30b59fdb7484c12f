import { memoize } from 'es-toolkit';
import pLimit, { type LimitFunction } from 'p-limit';
import { ImageNotFound, normaliseRegistry, repositoryOf, type ImageReference } from '../../model/image.ts';
import type { Settings } from '../../model/settings.ts';
import { readCache, writeCache } from '../../support/cache.ts';
import { LookupFailure } from '../../support/errors.ts';
import { fetchPublished, type Published } from './builds.ts';
import { fetchDigest } from './content.ts';
import { locateEndpoint, Session, type Repository } from './session.ts';
import { createTransport } from './transport.ts';

const LOOKUPS_PER_HOST = 24;
const TAG_LIFETIME_MS = 60 * 60 * 1000;
/** Named for the shape of its entries. */
const CACHE_NAMESPACE = 'images-1';

interface Cached {
  published: Published;
  checkedAt: number;
}

/** Asks registries about images, by way of the config's mirrors and the disk cache. Throws LookupFailures. */
export class RegistryClient {
  readonly #settings: Settings;
  readonly #tagLifetimeMs: number;
  readonly #sessionAt: (address: string) => Promise<Session>;
  readonly #queueAt = memoize<(address: string) => LimitFunction>(() => pLimit(LOOKUPS_PER_HOST));

  constructor(settings: Settings, tagLifetimeMs = TAG_LIFETIME_MS) {
    const transport = createTransport(settings.limits['registry-seconds']);
    this.#settings = settings;
    this.#tagLifetimeMs = tagLifetimeMs;
    this.#sessionAt = memoize(async (address: string) => new Session(await locateEndpoint(address), transport));
  }

  async lookUp(image: ImageReference): Promise<Published> {
    const name = image.digest ?? image.tag ?? '';
    const cached = this.recall<Cached>(image, name);
    const age = Date.now() - (cached?.checkedAt ?? 0);
    if (cached && (image.digest || (age >= 0 && age < this.#tagLifetimeMs))) return cached.published;

    const published = await this.withRepository(image, async (repository) =>
      cached && (await fetchDigest(repository, name)) === cached.published.digest
        ? cached.published
        : fetchPublished(repository, name),
    );
    for (const key of new Set([name, published.digest])) {
      this.remember(image, key, { published, checkedAt: Date.now() } satisfies Cached);
    }
    return published;
  }

  /** Runs `use` on each mirror until one serves, then on the registry itself. First come, first served on each. */
  async withRepository<Result>(image: ImageReference, use: (from: Repository) => Promise<Result>): Promise<Result> {
    const attempt = (address: string) =>
      this.#queueAt(address)(async () => use((await this.#sessionAt(address)).repository(image.path)));
    let mirrorTrouble = '';
    for (const mirror of this.#mirrorsOf(image)) {
      try {
        return await attempt(mirror);
      } catch (error) {
        if (!(error instanceof LookupFailure)) throw error;
        mirrorTrouble = `; at its mirror, ${error.message}`;
      }
    }
    return attempt(image.registry).catch((error: unknown) => {
      const isUnanswered = error instanceof LookupFailure && !(error instanceof ImageNotFound);
      throw isUnanswered ? new LookupFailure(error.message + mirrorTrouble) : error;
    });
  }

  recall<Value>(image: ImageReference, subject: string): Value | undefined {
    const stored = this.#settings.cache ? readCache(CACHE_NAMESPACE, this.#cacheKey(image, subject)) : undefined;
    return stored && (JSON.parse(stored.toString()) as Value);
  }

  remember(image: ImageReference, subject: string, value: object): void {
    if (this.#settings.cache) writeCache(CACHE_NAMESPACE, this.#cacheKey(image, subject), JSON.stringify(value));
  }

  /** With the mirrors in it, one config's mirror cannot answer for another config's registry. */
  #cacheKey(image: ImageReference, subject: string): string {
    return JSON.stringify([repositoryOf(image), subject, this.#mirrorsOf(image)]);
  }

  #mirrorsOf({ registry }: ImageReference): string[] {
    return Object.entries(this.#settings.images.mirrors).flatMap(([host, addresses]) =>
      normaliseRegistry(host) === registry ? addresses : [],
    );
  }
}
