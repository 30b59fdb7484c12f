import type { ImageReference } from './image-reference.ts';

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
