/** Spelled as containerd normalises it: `{os: 'linux', arch: 'arm', variant: 'v7'}`. */
export interface Platform {
  os: string;
  arch: string;
  variant?: string;
  /** A Windows build, such as 10.0.20348. */
  osVersion?: string;
}

/** What is known of an image. Policies see it merged into each image of a workload. */
export interface ImageAnswer {
  status: 'known' | 'not-found' | 'unverified';
  /** Empty unless the image is known. */
  platforms: Platform[];
  registry: string;
  /** Why it is unverified. */
  reason?: string;
}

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

/** Answers for an image as a pod spells it; each distinct image is looked up once. Never rejects. */
export type ImageResolver = (reference: string) => Promise<ImageAnswer>;
