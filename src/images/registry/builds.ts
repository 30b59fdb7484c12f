import { ImageNotFound, type ImageKind, type Platform } from '../../model/image.ts';
import { normalisePlatform } from '../../model/platform.ts';
import { LookupFailure } from '../../support/errors.ts';
import {
  type Descriptor,
  fetchConfig,
  fetchManifest,
  INDEX_TYPES,
  type Manifest,
  MANIFEST_TYPES,
  type PlatformFields,
} from './content.ts';
import type { Repository } from './session.ts';

export interface Build {
  platform: Platform;
  /** Of its own manifest. */
  digest: string;
}

/** What a tag or digest holds. */
export interface Published {
  digest: string;
  kind: ImageKind;
  builds: Build[];
}

/** For nested indexes and entries that name no platform, at any depth. */
const MAX_FURTHER_MANIFESTS = 32;

function buildOf(fields: PlatformFields | undefined, digest: string): Build[] {
  const platform = normalisePlatform({
    os: fields?.os ?? '',
    arch: fields?.architecture ?? '',
    variant: fields?.variant ?? undefined,
    osVersion: fields?.['os.version'] ?? undefined,
  });
  return platform ? [{ platform, digest }] : [];
}

function isRunnable({ mediaType, annotations }: Descriptor): boolean {
  const isAttestation = annotations?.['vnd.docker.reference.type'] === 'attestation-manifest';
  return !isAttestation && (!mediaType || [...INDEX_TYPES, ...MANIFEST_TYPES].includes(mediaType));
}

async function buildsIn(repository: Repository, manifest: Manifest, budget: { left: number }): Promise<Build[]> {
  if (manifest.manifests === undefined) return buildOf(await fetchConfig(repository, manifest), manifest.digest);
  const builds: Build[][] = [];
  for (const { platform, mediaType, digest } of manifest.manifests?.filter(isRunnable) ?? []) {
    if (platform?.architecture && !INDEX_TYPES.includes(mediaType ?? '')) {
      builds.push(buildOf(platform, digest));
      continue;
    }
    if (budget.left-- === 0) throw new LookupFailure(`its index nests more than ${MAX_FURTHER_MANIFESTS} manifests`);
    const child = await fetchManifest(repository, digest).catch((error: unknown) => {
      throw error instanceof ImageNotFound ? new LookupFailure('its index names a manifest that is missing') : error;
    });
    builds.push(await buildsIn(repository, child, budget));
  }
  return builds.flat();
}

/** `name` is a tag or a digest. */
export async function fetchPublished(repository: Repository, name: string): Promise<Published> {
  const manifest = await fetchManifest(repository, name);
  const kind = manifest.manifests === undefined ? 'manifest' : 'index';
  const builds = await buildsIn(repository, manifest, { left: MAX_FURTHER_MANIFESTS });
  if (kind === 'manifest' && builds.length === 0) throw new LookupFailure('it is not an image for any known platform');
  return { digest: manifest.digest, kind, builds };
}
