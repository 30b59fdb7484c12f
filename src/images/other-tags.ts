import { memoize } from 'es-toolkit';
import {
  canonicalName,
  DOCKER_HUB,
  ImageNotFound,
  type ImageReference,
  type OtherTag,
  type Platform,
  repositoryOf,
} from '../model/image.ts';
import { distinctPlatforms } from '../model/platform.ts';
import type { Settings } from '../model/settings.ts';
import { LookupFailure } from '../support/errors.ts';
import { RegistryClient } from './registry/client.ts';
import { laterTags, newestRelease } from './tag-order.ts';

/** This many later tags are tried one by one. Beyond them, a build that was once added is taken to stay. */
const NEAREST = 4;
const LOOKUPS_PER_IMAGE = 16;
/** Docker Hub allows 100 in six hours, and verdicts have the better claim to them. */
const LOOKUPS_ON_DOCKER_HUB = 32;

/** Only a guide for the search: the rules judge the tag when its fix is tried. */
function serves(build: Platform, node: Platform): boolean {
  const isOldEnough = !build.variant || build.variant <= (node.variant ?? '');
  return build.os === node.os && build.arch === node.arch && isOldEnough;
}

/** The first item that `test` gives a result for, or a later one if the tries run out. */
async function firstFound<Result>(tags: string[], test: (tag: string) => Promise<Result | undefined>) {
  let found: Result | undefined;
  let [low, high] = [0, tags.length];
  for (let tries = 0; low < high && tries < LOOKUPS_PER_IMAGE; tries++) {
    const stride = tries < NEAREST ? low : Math.min(low * 4, high - 1);
    const index = found ? Math.floor((low + high) / 2) : stride;
    const result = await test(tags[index] ?? '');
    if (result) [found, high] = [result, index];
    else low = index + 1;
  }
  return found;
}

/** Looks at the other tags of an image's repository. Throws LookupFailures. */
export class OtherTags {
  /** Not the verdicts' client, which would give up on a host for faults of these requests. */
  readonly #client: RegistryClient;
  readonly #tagsOf = memoize((image: ImageReference) => this.#client.tagsOf(image), { getCacheKey: repositoryOf });
  readonly #lookUp = memoize((image: ImageReference) => this.#lookUpOnce(image), { getCacheKey: canonicalName });
  #leftOnDockerHub = LOOKUPS_ON_DOCKER_HUB;

  constructor(settings: Settings) {
    this.#client = new RegistryClient(settings);
  }

  /** The nearest later tag of the same shape that has a build for each of these nodes. */
  async later(image: ImageReference, nodes: Platform[]): Promise<OtherTag | undefined> {
    if (!image.tag || !/\d/.test(image.tag)) return undefined;
    return firstFound(laterTags(image.tag, (await this.#tagsOf(image)).tags), async (tag) => {
      const other = await this.#lookUp({ ...image, tag, digest: undefined });
      return nodes.every((node) => other?.platforms.some((build) => serves(build, node))) ? other : undefined;
    });
  }

  async newestRelease(image: ImageReference): Promise<OtherTag | undefined> {
    const { tags, isComplete } = await this.#tagsOf(image);
    const tag = isComplete ? newestRelease(image.tag ?? '', tags) : undefined;
    return tag === undefined ? undefined : this.#lookUp({ ...image, tag, digest: undefined });
  }

  async #lookUpOnce(image: ImageReference): Promise<OtherTag | undefined> {
    if (image.registry === DOCKER_HUB && this.#leftOnDockerHub-- <= 0) throw new LookupFailure('the ration is spent');
    try {
      const { digest, builds } = await this.#client.lookUp(image);
      return { tag: image.tag ?? '', digest, platforms: distinctPlatforms(builds.map(({ platform }) => platform)) };
    } catch (error) {
      if (error instanceof ImageNotFound) return undefined;
      throw error;
    }
  }
}
