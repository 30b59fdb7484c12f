import { isUndefined, memoize, omitBy } from 'es-toolkit';
import {
  essenceOf,
  type FoundImage,
  type ImageAnswer,
  ImageNotFound,
  type ImageQuestion,
  type ImageReference,
  type ImageResolver,
  type ImageSource,
  MALFORMED_REFERENCE,
  parseReference,
  reasonOf,
  repositoryOf,
} from '../model/image.ts';
import type { Settings } from '../model/settings.ts';
import { type BuiltImages, createBuiltImages } from './built/built-images.ts';
import { declarationOf, declaredSource } from './declared.ts';
import { lockSource } from './lock.ts';
import { createRemote, findInRegistry } from './remote.ts';

type Facts = Omit<ImageAnswer, 'registry' | 'repository'>;

/** In the order in which they are asked. */
function imageSources(settings: Settings, built: BuiltImages): ImageSource[] {
  const remote = createRemote(settings);
  return [
    built.find,
    lockSource(settings, remote),
    declaredSource(settings, remote),
    (image) => findInRegistry(remote, image),
  ];
}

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

/** Takes the answer of the first source that has one. Throws an InputError if the lock is malformed. */
export function createImageResolver(settings: Settings, built = createBuiltImages(settings)): ImageResolver {
  const sources = imageSources(settings, built);

  async function factsOf(image: ImageReference, reference: string, question: ImageQuestion): Promise<Facts> {
    for (const source of sources) {
      const found = await source(image, reference);
      if (!found) continue;
      const { platforms, origin, kind, builtIn, newestRelease } = found;
      const declaration = declarationOf(settings.images, image, reference);
      const further = await furtherFacts(found, question, settings.images.deep);
      const details = omitBy({ origin, kind, builtIn, newestRelease, declaration, ...further }, isUndefined);
      return { status: 'known', platforms, ...details };
    }
    return unverified('no source knows it');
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
