import { canonicalName, type ImageReference, parseReference, repositoryOf } from '../model/image-reference.ts';
import type { ImageAnswer, ImageResolver, Launch, Listing } from '../model/image.ts';
import type { Settings } from '../model/settings.ts';
import { LookupFailure } from '../support/network/failure.ts';
import { declaredListing } from './declared.ts';
import { readLock } from './lock.ts';
import { ImageNotFound, MALFORMED_REFERENCE, reasonOf } from './registry/failure.ts';
import type { Remote } from './remote.ts';

type Facts = Omit<ImageAnswer, 'registry' | 'repository'>;

const MALFORMED: ImageAnswer = {
  status: 'unverified',
  platforms: [],
  registry: '',
  repository: '',
  reason: MALFORMED_REFERENCE,
};

function known({ platforms, kind }: Listing): Facts {
  return { status: 'known', platforms, ...(kind && { kind }) };
}

function unknown(error: unknown): Facts {
  if (error instanceof ImageNotFound) return { status: 'not-found', platforms: [] };
  return { status: 'unverified', platforms: [], reason: reasonOf(error) };
}

/**
 * Asks the lock, then the config, then the registry. Reads the lock at once, and throws an InputError
 * if it is malformed.
 */
export function createImageResolver(settings: Settings): ImageResolver {
  const { declared, deep } = settings.images;
  const lock = readLock(settings);
  const answers = new Map<string, Promise<ImageAnswer>>();
  let remote: Promise<Remote> | undefined;

  async function goOnline(): Promise<Remote> {
    if (settings.offline) throw new LookupFailure('the run is offline');
    return (remote ??= import('./remote.ts').then(({ createRemote }) => createRemote(settings)));
  }

  async function factsOf(reference: string, image: ImageReference, launch: Launch): Promise<Facts> {
    const locked = lock.get(canonicalName(image));
    const stated = locked ?? declaredListing(declared, reference, image);
    const listing = stated ?? (await (await goOnline()).list(image));
    // A declared image is not built yet, so it has no layers.
    if (!deep || (stated && !locked)) return known(listing);
    const inspection = await goOnline()
      .then((online) => online.inspect({ ...image, digest: image.digest ?? locked?.digest }, launch))
      .catch((error: unknown) => ({ reason: reasonOf(error) }));
    return { ...known(listing), ...inspection };
  }

  async function answer(reference: string, launch: Launch): Promise<ImageAnswer> {
    const image = parseReference(reference);
    if (!image) return MALFORMED;
    const facts = await factsOf(reference, image, launch).catch(unknown);
    return { ...facts, registry: image.registry, repository: repositoryOf(image) };
  }

  return (reference, launch = {}) => {
    const key = deep ? JSON.stringify([reference, launch.command, launch.args]) : reference;
    const answered = answers.get(key) ?? answer(reference, launch);
    answers.set(key, answered);
    return answered;
  };
}
