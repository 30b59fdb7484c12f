import { LookupFailure } from '../support/errors.ts';
import type { ImageOrigin, Location } from './api.ts';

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
/** Whether a reference spells out a tag or a digest. */
export const TAGGED = /[:@][^/]+$/;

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

/** An entry under `images` in the config. */
export interface ImageDeclaration {
  /** `*` stands for anything. */
  pattern: string;
  platforms: Platform[];
  user?: string;
  location: Location;
}

/** Another tag of an image's repository. */
export interface OtherTag {
  tag: string;
  digest: string;
  platforms: Platform[];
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
  /** Who gave the platforms. Absent unless the image is known. */
  origin?: Exclude<ImageOrigin, 'unknown'>;
  /** Absent where the platforms were declared rather than looked up. */
  kind?: ImageKind;
  /** As its config states it: empty for the default, which is root. Absent where it is not known. */
  user?: string;
  /** The config's claim about it, whether or not that gave the platforms. */
  declaration?: ImageDeclaration;
  /** For a built image: the archives or folders that hold it. */
  builtIn?: string[];
  /** For a declared image whose tag the registry was found to lack. */
  newestRelease?: OtherTag;
  /** The answer to `wantedPlatforms`. */
  laterTag?: OtherTag;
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
  user?: string;
}

/** What `--deep` learns from an image's layers. */
export type Inspection = Pick<ImageAnswer, 'executables' | 'reason'>;

export interface FoundImage extends Listing, Pick<ImageAnswer, 'origin' | 'builtIn' | 'newestRelease'> {
  /** Where learning the user takes further requests. */
  readUser?: () => Promise<string | undefined>;
  findLaterTag?: (wanted: Platform[]) => Promise<OtherTag | undefined>;
  /** Absent where there are no layers to read, as for an image that is only declared. */
  inspect?: (launch: Launch) => Promise<Inspection>;
}

/** One `--built`. */
export interface BuiltInput {
  /** An image or a pattern. Without it, the names inside count. */
  name?: string;
  /** Absolute. */
  path: string;
}

export interface ImageSettings {
  built: BuiltInput[];
  /** Absolute. It need not exist unless the user named it. */
  lockFile: string;
  lockRequired: boolean;
  declared: ImageDeclaration[];
  /** From the config: a registry's host, and the addresses to try before it. */
  mirrors: Record<string, string[]>;
  deep: boolean;
}

/** The first words of a container's `command` and `args`, which take the place of the image's own. */
export interface Launch {
  command?: string;
  args?: string;
}

/** What is wanted beyond the platforms. Each part costs requests, so it is asked only where it matters. */
export interface ImageQuestion extends Launch {
  wantsUser?: boolean;
  /** Asks for the nearest later tag that has all of these. */
  wantedPlatforms?: Platform[];
}

/**
 * Answers for an image as a pod spells it; each distinct image is looked up once. Never rejects.
 * Only `--deep` reads the question's launch.
 */
export type ImageResolver = (reference: string, question?: ImageQuestion) => Promise<ImageAnswer>;

/** The question without what cannot change the answer. */
export function essenceOf({ command, args, ...rest }: ImageQuestion, { deep }: ImageSettings): ImageQuestion {
  return deep ? { command, args, ...rest } : rest;
}

export const MALFORMED_REFERENCE = 'it is not a valid image reference';

/** The registry says that the tag or digest does not exist. */
export class ImageNotFound extends LookupFailure {
  constructor() {
    super('the registry has no such tag or digest');
  }
}

/** An image's content is not what its manifest says. */
export class Damaged extends LookupFailure {}

export function reasonOf(error: unknown): string {
  if (error instanceof LookupFailure) return error.message;
  return `the lookup failed unexpectedly (${error instanceof Error ? error.name : typeof error})`;
}
