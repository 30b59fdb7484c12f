import { isUndefined, memoize, omitBy } from 'es-toolkit';
import {
  canonicalName,
  essenceOf,
  type FoundImage,
  type ImageAnswer,
  ImageNotFound,
  type ImageQuestion,
  type ImageReference,
  type ImageResolver,
  MALFORMED_REFERENCE,
  parseReference,
  reasonOf,
  repositoryOf,
} from '../model/image.ts';
import type { Settings } from '../model/settings.ts';
import { BuiltImages } from './built/built-images.ts';
import { declarationOf, findDeclared } from './declared.ts';
import { readLock } from './lock.ts';
import { createRemote, findInRegistry } from './remote.ts';

type Facts = Omit<ImageAnswer, 'registry' | 'repository'>;

const unverified = (reason: string): Facts => ({ status: 'unverified', platforms: [], reason });

function unknown(error: unknown): Facts {
  return error instanceof ImageNotFound ? { status: 'not-found', platforms: [] } : unverified(reasonOf(error));
}

/** What takes more than finding the image. */
async function furtherFacts(found: FoundImage, question: ImageQuestion, deep: boolean): Promise<Partial<Facts>> {
  if (question.wantedPlatforms) return { laterTag: await found.findLaterTag?.(question.wantedPlatforms) };
  const [user, inspection] = await Promise.all([
    found.user ?? (question.wantsUser ? found.readUser?.() : undefined),
    deep && found.inspect?.(question).catch((error: unknown) => ({ reason: reasonOf(error) })),
  ]);
  return { user, ...inspection };
}

/** Asks the built images, the lock, the config and the registry, in that order. Throws an InputError if the lock is malformed. */
export function createImageResolver(settings: Settings, built = new BuiltImages(settings)): ImageResolver {
  const [lock, remote] = [readLock(settings), createRemote(settings)];

  function findInLock(image: ImageReference): FoundImage | undefined {
    const entry = lock.get(canonicalName(image));
    const pinned = { ...image, digest: image.digest ?? entry?.digest };
    return entry && { ...entry, origin: 'lock', inspect: (launch) => remote.inspect(pinned, launch) };
  }

  async function factsOf(image: ImageReference, reference: string, question: ImageQuestion): Promise<Facts> {
    const declaration = declarationOf(image, reference, settings);
    const found =
      (await built.find(image, reference)) ??
      findInLock(image) ??
      (await (declaration ? findDeclared(image, declaration, remote, settings) : findInRegistry(remote, image)));
    const { platforms, origin, kind, builtIn, newestRelease } = found;
    const further = await furtherFacts(found, question, settings.images.deep);
    const details = omitBy({ origin, kind, builtIn, newestRelease, declaration, ...further }, isUndefined);
    return { status: 'known', platforms, ...details };
  }

  const answer = memoize(
    async ([reference, question]: [string, ImageQuestion]): Promise<ImageAnswer> => {
      const image = parseReference(reference);
      if (!image) return { ...unverified(MALFORMED_REFERENCE), registry: '', repository: '' };
      const facts = await factsOf(image, reference, question).catch(unknown);
      return { ...facts, registry: image.registry, repository: repositoryOf(image) };
    },
    { getCacheKey: (asked) => JSON.stringify(asked) },
  );
  return (reference, question = {}) => answer([reference, essenceOf(question, settings.images)]);
}
