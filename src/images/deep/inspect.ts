import { once, uniqBy } from 'es-toolkit';
import pLimit from 'p-limit';
import { reasonOf, type Executable, type ImageReference, type Inspection, type Launch } from '../../model/image.ts';
import { formatPlatform } from '../../model/platform.ts';
import type { Profile } from '../../model/profile.ts';
import type { Settings } from '../../model/settings.ts';
import { LookupFailure } from '../../support/errors.ts';
import type { Build } from '../registry/builds.ts';
import type { RegistryClient } from '../registry/client.ts';
import { bodyOf, type Descriptor, fetchConfig, fetchManifest } from '../registry/content.ts';
import type { Repository } from '../registry/session.ts';
import { Budget, readLayer, type Layer } from './layer.ts';
import { type Binary, startedBinaries } from './entrypoint.ts';

const BUILDS_AT_ONCE = 4;
const LAYERS_KEPT = 64;

/** The builds that the profiles' Linux nodes could pull. Of two for one platform, a node takes the first. */
function buildsPulled(builds: Build[], profiles: Profile[]): Build[] {
  const nodes = profiles.flatMap(({ pools }) => pools.flatMap(({ platforms }) => platforms));
  const arches = nodes.filter(({ os }) => os === 'linux').map(({ arch }) => arch);
  const pulled = builds.filter(({ platform }) => platform.os === 'linux' && arches.includes(platform.arch));
  return uniqBy(pulled, ({ platform }) => formatPlatform(platform));
}

/** `--deep`: finds out which CPU the programs in an image are really for. */
export class Inspector {
  readonly #client: RegistryClient;
  readonly #settings: Settings;
  readonly #queue = pLimit(BUILDS_AT_ONCE);
  /** Containers and images share layers, so the latest are kept. */
  readonly #layers = new Map<string, Layer>();

  constructor(client: RegistryClient, settings: Settings) {
    this.#client = client;
    this.#settings = settings;
  }

  /** A build that cannot be read does not hide the others. */
  async inspect(image: ImageReference, builds: Build[], launch: Launch): Promise<Inspection> {
    const wanted = buildsPulled(builds, this.#settings.profiles);
    const results = await Promise.allSettled(wanted.map((build) => this.#executablesOf(image, build, launch)));
    const failure = results.find((result) => result.status === 'rejected');
    return {
      executables: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
      ...(failure && { reason: reasonOf(failure.reason) }),
    };
  }

  async #executablesOf(image: ImageReference, { platform, digest }: Build, launch: Launch): Promise<Executable[]> {
    const subject = JSON.stringify([digest, launch.command, launch.args]);
    let binaries = this.#client.recall<Binary[]>(image, subject);
    if (!binaries) {
      binaries = await this.#queue(() =>
        this.#client.withRepository(image, (repository) => this.#readBuild(repository, digest, launch)),
      );
      this.#client.remember(image, subject, binaries);
    }
    return binaries.map((binary) => ({ platform, ...binary }));
  }

  async #readBuild(repository: Repository, digest: string, launch: Launch): Promise<Binary[]> {
    const budget = new Budget(this.#settings.limits);
    const manifest = await fetchManifest(repository, digest);
    const config = await fetchConfig(repository, manifest);
    if (!config) throw new LookupFailure('its build has no image config');
    const layers = (manifest.layers ?? []).toReversed().map((descriptor) => {
      const load = once(() => this.#loadLayer(repository, descriptor, budget));
      return () => {
        budget.checkTime();
        return load();
      };
    });
    return startedBinaries(config, layers, launch);
  }

  async #loadLayer(repository: Repository, descriptor: Descriptor, budget: Budget): Promise<Layer> {
    budget.download(descriptor.size);
    const read = (chunks: AsyncIterable<Buffer>) => readLayer(chunks, descriptor, budget);
    const layer =
      this.#layers.get(descriptor.digest) ??
      bodyOf(await repository(`blobs/${descriptor.digest}`, { read, streamed: true }));
    this.#layers.set(descriptor.digest, layer);
    for (const old of [...this.#layers.keys()].slice(0, -LAYERS_KEPT)) this.#layers.delete(old);
    return layer;
  }
}
