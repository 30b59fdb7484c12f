// The documents that a repository serves. Each is checked against the digest by which it was asked for.
import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { Damaged, DIGEST, ImageNotFound } from '../../model/image.ts';
import { sha256 } from '../../support/cache.ts';
import { LookupFailure } from '../../support/errors.ts';
import { MIB } from '../../support/limits.ts';
import { readJson, type Reply, upTo } from './exchange.ts';
import type { Repository } from './session.ts';

export const INDEX_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
];
export const MANIFEST_TYPES = [
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
];
const CONFIG_TYPES = ['application/vnd.oci.image.config.v1+json', 'application/vnd.docker.container.image.v1+json'];

// containerd accepts no larger manifest.
export const MAX_DOCUMENT_BYTES = 4 * MIB;
const read = upTo(MAX_DOCUMENT_BYTES);
const accept = [...INDEX_TYPES, ...MANIFEST_TYPES].join(', ');

const text = z.nullish(z.string());
const words = z.nullish(z.array(z.string()));
const platformSchema = z.object({ os: text, architecture: text, variant: text, 'os.version': text });
const descriptorSchema = z.object({
  mediaType: text,
  digest: z.string().check(z.regex(DIGEST)),
  size: z.catch(z.number().check(z.nonnegative()), 0),
  platform: z.nullish(platformSchema),
  annotations: z.nullish(z.record(z.string(), z.unknown())),
});
export const manifestSchema = z.object({
  schemaVersion: z.optional(z.number()),
  manifests: z.nullish(z.array(descriptorSchema)),
  config: z.optional(descriptorSchema),
  layers: z.nullish(z.array(descriptorSchema)),
});
export const imageConfigSchema = z.extend(platformSchema, {
  config: z.nullish(z.object({ Entrypoint: words, Cmd: words, Env: words, WorkingDir: text, User: text })),
});

export type PlatformFields = z.infer<typeof platformSchema>;
export type Descriptor = z.infer<typeof descriptorSchema>;
/** An index if it has `manifests`. */
export type Manifest = z.infer<typeof manifestSchema> & { digest: string };
export type ImageConfig = z.infer<typeof imageConfigSchema>;

/** Hashes content as it arrives. */
export function digestCheck(expected: string): { update: (chunk: Buffer) => void; finish: () => void } {
  const [algorithm = '', hex] = expected.split(':');
  const hash = createHash(algorithm);
  return {
    update: (chunk) => void hash.update(chunk),
    finish() {
      if (hash.digest('hex') !== hex) throw new Damaged('a blob does not match its digest');
    },
  };
}

export function bodyOf<Body>({ url, status, body }: Reply<Body>): Body {
  if (body === undefined) throw new LookupFailure(`${url.host} answered ${status}`);
  return body;
}

function verified(bytes: Buffer, digest: string): Buffer {
  const check = digestCheck(digest);
  check.update(bytes);
  check.finish();
  return bytes;
}

/** `name` is a tag or a digest. */
export async function fetchManifest(repository: Repository, name: string): Promise<Manifest> {
  const reply = await repository(`manifests/${name}`, { accept, read });
  // A web page comes from something other than a registry, which knows nothing of the image.
  if (reply.status === 404 && !reply.header('content-type')?.includes('html')) throw new ImageNotFound();
  const bytes = bodyOf(reply);
  const digest = DIGEST.test(name) ? name : `sha256:${sha256(bytes)}`;
  const manifest = readJson(bytes, manifestSchema);
  if (manifest?.schemaVersion === 1) throw new LookupFailure('its manifest is of schema 1, which containerd 2 refuses');
  if (!manifest || (manifest.manifests === undefined && !manifest.config)) {
    throw new LookupFailure('the reply is not an image manifest');
  }
  verified(bytes, digest);
  return { ...manifest, digest };
}

/** What a tag points at now, if the registry says. Docker Hub does not count this request. */
export async function fetchDigest(repository: Repository, tag: string): Promise<string | undefined> {
  const { status, header } = await repository(`manifests/${tag}`, { method: 'HEAD', accept, read });
  return status === 200 ? header('docker-content-digest') : undefined;
}

/** Nothing for a manifest that holds a chart, a signature or another artifact. */
export async function fetchConfig(repository: Repository, { config }: Manifest): Promise<ImageConfig | undefined> {
  if (!config || (config.mediaType && !CONFIG_TYPES.includes(config.mediaType))) return undefined;
  const bytes = bodyOf(await repository(`blobs/${config.digest}`, { read }));
  return readJson(verified(bytes, config.digest), imageConfigSchema);
}

/** What the manifest of one build names. The lowest layer comes first. */
export async function fetchBuild(
  repository: Repository,
  digest: string,
): Promise<{ config: ImageConfig; layers: Descriptor[] }> {
  const manifest = await fetchManifest(repository, digest);
  const config = await fetchConfig(repository, manifest);
  if (!config) throw new LookupFailure('its build has no image config');
  return { config, layers: manifest.layers ?? [] };
}

export function userIn({ config }: ImageConfig): string {
  return config?.User ?? '';
}
