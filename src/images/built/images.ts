// The images in an OCI layout, or in the older format of `docker save`, which has a manifest.json and no index.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { memoize } from 'es-toolkit';
import * as z from 'zod/mini';
import { Damaged, type ImageKind, type ImageReference, parseReference } from '../../model/image.ts';
import { formatPlatform } from '../../model/platform.ts';
import { sha256 } from '../../support/cache.ts';
import { groupBy } from '../../support/data.ts';
import { MIB } from '../../support/limits.ts';
import type { BuildContents } from '../deep/inspect.ts';
import type { StoredLayer } from '../deep/layer.ts';
import { type Build, buildOf, buildsIn, isRunnable } from '../registry/builds.ts';
import {
  imageConfigSchema,
  type Descriptor,
  fetchBuild,
  fetchManifest,
  manifestSchema,
  MAX_DOCUMENT_BYTES,
} from '../registry/content.ts';
import { readJson } from '../registry/exchange.ts';
import type { Repository } from '../registry/session.ts';
import type { ArchiveMember, Members } from './members.ts';

export interface BuiltImage {
  /** What the archive calls it. */
  names: ImageReference[];
  digest: string;
  kind: ImageKind;
  builds: (Build & BuildContents)[];
}

const NAME_ANNOTATIONS = ['io.containerd.image.name', 'org.opencontainers.image.ref.name'];
const MAX_IMAGES = 256;
const MAX_BUILDS = 64;

const savedSchema = z.array(
  z.object({ Config: z.string(), RepoTags: z.nullish(z.array(z.string())), Layers: z.nullish(z.array(z.string())) }),
);

const blobName = (digest: string) => `blobs/${digest.replace(':', '/')}`;

/** A name with neither slash nor colon is only a tag. */
function namesAmong(texts: unknown[]): ImageReference[] {
  return texts
    .flatMap((text) => (typeof text === 'string' ? text.split(',') : []))
    .flatMap((text) => (/[/:]/.test(text) && parseReference(text)) || []);
}

function atMost<Item>(most: number, items: Item[], noun: string): Item[] {
  if (items.length > most) throw new Damaged(`it lists more than ${most} ${noun}`);
  return items;
}

async function readDocument(member: ArchiveMember | undefined, what: string): Promise<Buffer> {
  if (!member) throw new Damaged(`it lacks ${what}`);
  if (member.size > MAX_DOCUMENT_BYTES) throw new Damaged(`${what} is larger than ${MAX_DOCUMENT_BYTES / MIB} MiB`);
  return buffer(Readable.from(member.chunks()));
}

async function parseDocument<Value>(members: Members, name: string, schema: z.ZodMiniType<Value>): Promise<Value> {
  const value = readJson(await readDocument(members(name), name), schema);
  if (value === undefined) throw new Damaged(`its ${name} is not valid`);
  return value;
}

/** A layout may leave layers out, which matters only to one who reads them. */
function storedLayer(members: Members, name: string, { digest, size }: Partial<Descriptor> = {}): StoredLayer {
  const member = members(name);
  return {
    digest,
    size: size || (member?.size ?? 0),
    async read(use) {
      if (!member) throw new Damaged('a layer is missing');
      return use(Readable.from(member.chunks(), { highWaterMark: 1 }));
    },
  };
}

/** Serves the layout's documents as a registry would, so that both are understood by the same code. */
function asRepository(members: Members): Repository {
  return async (resource, { read }) => {
    const name = blobName(resource.slice(resource.indexOf('/') + 1));
    const body = await read(Readable.from([await readDocument(members(name), name)]));
    return { url: new URL(name, 'file:///'), status: 200, header: () => undefined, body };
  };
}

async function imagesInLayout(members: Members, entries: Descriptor[]): Promise<BuiltImage[]> {
  const repository = asRepository(members);
  const contentsOf = memoize(async (digest: string): Promise<BuildContents> => {
    const { config, layers } = await fetchBuild(repository, digest);
    return { config, layers: layers.map((layer) => storedLayer(members, blobName(layer.digest), layer)) };
  });
  const images: BuiltImage[] = [];
  for (const [digest, own] of atMost(MAX_IMAGES, [...groupBy(entries, (entry) => entry.digest)], 'images')) {
    const manifest = await fetchManifest(repository, digest);
    const builds: BuiltImage['builds'] = [];
    for (const build of atMost(MAX_BUILDS, await buildsIn(repository, manifest), 'builds of one image')) {
      if (!members(blobName(build.digest)))
        throw new Damaged(`it lists a build for ${formatPlatform(build.platform)} that it does not hold`);
      builds.push({ ...build, ...(await contentsOf(build.digest)) });
    }
    const names = namesAmong(own.flatMap(({ annotations }) => NAME_ANNOTATIONS.map((key) => annotations?.[key])));
    images.push({ names, digest, kind: manifest.manifests === undefined ? 'manifest' : 'index', builds });
  }
  return images;
}

async function savedImages(members: Members): Promise<BuiltImage[]> {
  const entries = atMost(MAX_IMAGES, await parseDocument(members, 'manifest.json', savedSchema), 'images');
  const images: BuiltImage[] = [];
  for (const { Config, RepoTags, Layers } of entries) {
    const bytes = await readDocument(members(Config), "an image's config");
    const config = readJson(bytes, imageConfigSchema);
    if (!config) throw new Damaged("an image's config is not valid");
    const digest = `sha256:${sha256(bytes)}`;
    const layers = (Layers ?? []).map((name) => storedLayer(members, name));
    const builds = buildOf(config, digest).map((build) => ({ ...build, config, layers }));
    images.push({ names: namesAmong(RepoTags ?? []), digest, kind: 'manifest', builds });
  }
  return images;
}

/** Throws a LookupFailure whose message says what is wrong with the files. */
export async function imagesIn(members: Members): Promise<BuiltImage[]> {
  const [hasIndex, hasManifest] = [members('index.json'), members('manifest.json')];
  if (!hasIndex && !hasManifest) throw new Damaged('it has neither an index.json nor a manifest.json');
  const index = hasIndex && (await parseDocument(members, 'index.json', manifestSchema));
  const entries = index?.manifests?.filter(isRunnable) ?? [];
  // Docker leaves an image that was saved by its id out of the index.
  const all = entries.length === 0 && hasManifest ? await savedImages(members) : await imagesInLayout(members, entries);
  const images = all.filter(({ builds }) => builds.length > 0);
  if (images.length === 0) throw new Damaged('it holds no image for any known platform');
  return images;
}
