import { LookupFailure } from '../support/errors.ts';

export interface ImageReference {
  /** The host, with its port if it has one. */
  registry: string;
  path: string;
  /** `latest` where there is neither tag nor digest. */
  tag?: string;
  digest?: string;
}

export const DOCKER_HUB = 'docker.io';
export const DIGEST = /^(sha256:[\da-f]{64}|sha384:[\da-f]{96}|sha512:[\da-f]{128})$/;

const HOST = /^([a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*|\[[\da-f:]+\])(:\d+)?$/i;
const PATH_PART = /^[a-z\d]+((\.|__?|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const IMAGE_ID = /^[\da-f]{64}$/;
const MAX_PATH_LENGTH = 255;
const MAX_LENGTH = 1024;

/** One spelling for each registry. */
export function normaliseRegistry(host: string): string {
  // In a name with no dot or port, a capital letter is all that marks it as a host.
  const name = /[.:]/.test(host) ? host.toLowerCase() : host;
  return name === 'index.docker.io' || name === 'registry-1.docker.io' ? DOCKER_HUB : name;
}

/** Splits off the registry, and fills in what Docker Hub's short names leave out. */
export function splitRegistry(name: string): { registry: string; path: string } {
  const [, host, rest] = /^(localhost|[^/]*[.:A-Z][^/]*)\/(.*)$/.exec(name) ?? [];
  const registry = host === undefined ? DOCKER_HUB : normaliseRegistry(host);
  const path = rest ?? name;
  return { registry, path: registry === DOCKER_HUB && !path.includes('/') ? `library/${path}` : path };
}

/** Reads `[host[:port]/]path[:tag][@digest]` as a container runtime does; nothing if the runtime would refuse it. */
export function parseReference(text: string): ImageReference | undefined {
  if (text.length > MAX_LENGTH || IMAGE_ID.test(text)) return undefined;
  const [, name, tag, digest] = /^([^@]+?)(?::([^:/@]*))?(?:@(.*))?$/.exec(text) ?? [];
  if (name === undefined) return undefined;
  const { registry, path } = splitRegistry(name);
  const valid =
    HOST.test(registry) &&
    path.length <= MAX_PATH_LENGTH &&
    path.split('/').every((part) => PATH_PART.test(part)) &&
    (tag === undefined || TAG.test(tag)) &&
    (digest === undefined || DIGEST.test(digest));
  return valid ? { registry, path, tag: tag ?? (digest ? undefined : 'latest'), digest } : undefined;
}

export function repositoryOf({ registry, path }: ImageReference): string {
  return `${registry}/${path}`;
}

/** The same text for every spelling of one image. Beside a digest, a tag decides nothing. */
export function canonicalName(image: ImageReference): string {
  return repositoryOf(image) + (image.digest ? `@${image.digest}` : `:${image.tag}`);
}

/** Spelled as containerd normalises it: `{os: 'linux', arch: 'arm', variant: 'v7'}`. */
export interface Platform {
  os: string;
  arch: string;
  variant?: string;
  /** A Windows build, such as 10.0.20348. */
  osVersion?: string;
}

/** A node picks from an index, or fails to pull; a single manifest is pulled whatever it was built for. */
export type ImageKind = 'index' | 'manifest';

/** The program that one build of an image starts. */
export interface Executable {
  platform: Platform;
  path: string;
  /** From its ELF header. */
  arch: string;
}

/** What is known of an image. Policies see it merged into each image of a workload. */
export interface ImageAnswer {
  status: 'known' | 'not-found' | 'unverified';
  /** Empty unless the image is known. */
  platforms: Platform[];
  /** Empty when the reference is malformed. */
  registry: string;
  /** The full name, without tag or digest. */
  repository: string;
  /** Absent where the platforms were declared rather than looked up. */
  kind?: ImageKind;
  /** Why it is unverified; for a known image, why `--deep` could not read it. */
  reason?: string;
  /** With `--deep`. */
  executables?: Executable[];
}

/** What a registry, or the lock in its place, says of an image. */
export interface Listing {
  platforms: Platform[];
  kind?: ImageKind;
  digest?: string;
}

/** What `--deep` learns from an image's layers. */
export type Inspection = Pick<ImageAnswer, 'executables' | 'reason'>;

type Awaitable<Value> = Value | Promise<Value>;

export interface FoundImage extends Listing {
  /** Absent where there are no layers to read, as for an image that is only declared. */
  inspect?: (launch: Launch) => Promise<Inspection>;
}

/**
 * One place to learn of images. Gives nothing to leave the image to the next source, and throws a LookupFailure to
 * leave it unverified. `reference` is the image as the pod spells it.
 */
export type ImageSource = (image: ImageReference, reference: string) => Awaitable<FoundImage | undefined>;

export interface ImageSettings {
  /** Absolute. It need not exist unless the user named it. */
  lockFile: string;
  lockRequired: boolean;
  /** From the config: the platforms of images that match a pattern, in which `*` stands for anything. */
  declared: { pattern: string; platforms: string[] }[];
  /** From the config: a registry's host, and the addresses to try before it. */
  mirrors: Record<string, string[]>;
  deep: boolean;
}

/** The first words of a container's `command` and `args`, which take the place of the image's own. */
export interface Launch {
  command?: string;
  args?: string;
}

/**
 * Answers for an image as a pod spells it; each distinct image is looked up once. Never rejects.
 * Only `--deep` reads `launch`.
 */
export type ImageResolver = (reference: string, launch?: Launch) => Promise<ImageAnswer>;

export const MALFORMED_REFERENCE = 'it is not a valid image reference';

/** The registry says that the tag or digest does not exist. */
export class ImageNotFound extends LookupFailure {
  constructor() {
    super('the registry has no such tag or digest');
  }
}

export function reasonOf(error: unknown): string {
  if (error instanceof LookupFailure) return error.message;
  return `the lookup failed unexpectedly (${error instanceof Error ? error.name : typeof error})`;
}
