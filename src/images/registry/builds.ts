import { type ImageKind, ImageNotFound, type Platform } from '../../model/image.ts';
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
  userIn,
} from './content.ts';
import type { Repository } from './session.ts';

export interface Build {
  platform: Platform;
  /** Of its own manifest. */
  digest: string;
  /** Present where its config has been read. */
  user?: string;
}

/** What a tag or digest holds. */
export interface Published {
  digest: string;
  kind: ImageKind;
  builds: Build[];
}

/** For nested indexes and entries that name no platform, at any depth. */
const MAX_FURTHER_MANIFESTS = 32;

export function buildOf(fields: PlatformFields | undefined, digest: string): Build[] {
  const platform = normalisePlatform({
    os: fields?.os ?? '',
    arch: fields?.architecture ?? '',
    variant: fields?.variant ?? undefined,
    osVersion: fields?.['os.version'] ?? undefined,
  });
  return platform ? [{ platform, digest }] : [];
}

export function isRunnable({ mediaType, annotations }: Descriptor): boolean {
  const isAttestation = annotations?.['vnd.docker.reference.type'] === 'attestation-manifest';
  return !isAttestation && (!mediaType || [...INDEX_TYPES, ...MANIFEST_TYPES].includes(mediaType));
}

export async function buildsIn(
  repository: Repository,
  manifest: Manifest,
  budget = { left: MAX_FURTHER_MANIFESTS },
): Promise<Build[]> {
  if (manifest.manifests === undefined) {
    const config = await fetchConfig(repository, manifest);
    return buildOf(config, manifest.digest).map((build) => ({ ...build, user: config && userIn(config) }));
  }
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
  const builds = await buildsIn(repository, manifest);
  if (kind === 'manifest' && builds.length === 0) throw new LookupFailure('it is not an image for any known platform');
  return { digest: manifest.digest, kind, builds };
}

/** The user that the Linux builds share. Each build costs requests, so the two common ones speak for the rest. */
export async function sharedUser<Own extends Build>(
  builds: Own[],
  userOf: (build: Own) => string | Promise<string>,
): Promise<string | undefined> {
  const linux = builds.filter(({ platform }) => platform.os === 'linux');
  const common = ['amd64', 'arm64'].flatMap((arch) => linux.find(({ platform }) => platform.arch === arch) ?? []);
  const asked = common.length > 0 ? common : linux.slice(0, 1);
  const [user, other = user] = await Promise.all(asked.map(async (build) => userOf(build)));
  return user === other ? user : undefined;
}
