import { memoize } from 'es-toolkit';
import {
  ImageNotFound,
  MALFORMED_REFERENCE,
  parseReference,
  reasonOf,
  repositoryOf,
  type ImageAnswer,
  type ImageReference,
  type ImageResolver,
  type ImageSource,
  type Launch,
} from '../model/image.ts';
import type { Settings } from '../model/settings.ts';
import { declaredSource } from './declared.ts';
import { lockSource } from './lock.ts';
import { createRemote, registrySource } from './remote.ts';

type Question = [reference: string, launch: Launch];
type Facts = Omit<ImageAnswer, 'registry' | 'repository'>;

/** In the order in which they are asked. */
function imageSources(settings: Settings): ImageSource[] {
  const remote = createRemote(settings);
  return [lockSource(settings, remote), declaredSource(settings.images), registrySource(remote)];
}

const unverified = (reason: string): Facts => ({ status: 'unverified', platforms: [], reason });

function unknown(error: unknown): Facts {
  return error instanceof ImageNotFound ? { status: 'not-found', platforms: [] } : unverified(reasonOf(error));
}

/** Takes the answer of the first source that has one. Throws an InputError if the lock is malformed. */
export function createImageResolver(settings: Settings): ImageResolver {
  const { deep } = settings.images;
  const sources = imageSources(settings);

  async function factsOf(image: ImageReference, reference: string, launch: Launch): Promise<Facts> {
    for (const source of sources) {
      const found = await source(image, reference);
      if (!found) continue;
      const { platforms, kind, inspect } = found;
      const inspection = deep && (await inspect?.(launch).catch((error: unknown) => ({ reason: reasonOf(error) })));
      return { status: 'known', platforms, ...(kind && { kind }), ...inspection };
    }
    return unverified('no source knows it');
  }

  async function answerFor([reference, launch]: Question): Promise<ImageAnswer> {
    const image = parseReference(reference);
    if (!image) return { ...unverified(MALFORMED_REFERENCE), registry: '', repository: '' };
    const facts = await factsOf(image, reference, launch).catch(unknown);
    return { ...facts, registry: image.registry, repository: repositoryOf(image) };
  }

  const getCacheKey = ([name, { command, args }]: Question) => (deep ? JSON.stringify([name, command, args]) : name);
  const answer = memoize(answerFor, { getCacheKey });
  return (reference, launch = {}) => answer([reference, launch]);
}
