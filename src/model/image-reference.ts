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
