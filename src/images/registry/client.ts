import { memoize } from 'es-toolkit';
import pLimit, { type LimitFunction } from 'p-limit';
import { ImageNotFound, type ImageReference, normaliseRegistry, repositoryOf } from '../../model/image.ts';
import type { Settings } from '../../model/settings.ts';
import { readCache, writeCache } from '../../support/cache.ts';
import { LookupFailure } from '../../support/errors.ts';
import { type Build, fetchPublished, type Published, sharedUser } from './builds.ts';
import { fetchBuild, fetchDigest, userIn } from './content.ts';
import { locateEndpoint, type Repository, Session } from './session.ts';
import { fetchTags, type TagList } from './tags.ts';
import { createTransport } from './transport.ts';

const LOOKUPS_PER_HOST = 24;
const TAG_LIFETIME_MS = 60 * 60 * 1000;
/** Named for the shape of its entries. */
const CACHE_NAMESPACE = 'images-1';
/** With its space, no tag could be taken for it. */
const TAG_LIST = 'all tags';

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
    if (cached && (image.digest || this.#isFresh(cached))) return cached.published;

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

  userOf(image: ImageReference, builds: Build[]): Promise<string | undefined> {
    return sharedUser(builds, (build) => this.#userOfBuild(image, build));
  }

  async tagsOf(image: ImageReference): Promise<TagList> {
    const cached = this.recall<TagList & { checkedAt: number }>(image, TAG_LIST);
    if (cached && this.#isFresh(cached)) return cached;
    const list = await this.withRepository(image, fetchTags);
    this.remember(image, TAG_LIST, { ...list, checkedAt: Date.now() });
    return list;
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

  async #userOfBuild(image: ImageReference, { digest, user }: Build): Promise<string> {
    const subject = `user of ${digest}`;
    const known = user ?? this.recall<{ user: string }>(image, subject)?.user;
    if (known !== undefined) return known;
    const { config } = await this.withRepository(image, (repository) => fetchBuild(repository, digest));
    this.remember(image, subject, { user: userIn(config) });
    return userIn(config);
  }

  #isFresh({ checkedAt }: Pick<Cached, 'checkedAt'>): boolean {
    const age = Date.now() - checkedAt;
    return age >= 0 && age < this.#tagLifetimeMs;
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
