import { once, uniqBy } from 'es-toolkit';
import pLimit from 'p-limit';
import { type Inspection, type Launch, reasonOf } from '../../model/image.ts';
import { formatPlatform } from '../../model/platform.ts';
import type { Profile } from '../../model/profile.ts';
import type { Settings } from '../../model/settings.ts';
import type { Build } from '../registry/builds.ts';
import type { ImageConfig } from '../registry/content.ts';
import { type Binary, startedBinaries } from './entrypoint.ts';
import { Budget, type Layer, readLayer, type SizeLimit, type StoredLayer } from './layer.ts';

const BUILDS_AT_ONCE = 4;
const LAYERS_KEPT = 64;

export interface BuildContents {
  config: ImageConfig;
  /** The lowest first. */
  layers: StoredLayer[];
}

/** The builds that the profiles' Linux nodes could pull. Of two for one platform, a node takes the first. */
function buildsPulled<Own extends Build>(builds: Own[], profiles: Profile[]): Own[] {
  const nodes = profiles.flatMap(({ pools }) => pools.flatMap(({ platforms }) => platforms));
  const arches = nodes.filter(({ os }) => os === 'linux').map(({ arch }) => arch);
  const pulled = builds.filter(({ platform }) => platform.os === 'linux' && arches.includes(platform.arch));
  return uniqBy(pulled, ({ platform }) => formatPlatform(platform));
}

/** `--deep`: finds out which CPU the programs in an image are really for. */
export class Inspector {
  readonly #settings: Settings;
  readonly #sizeLimit: SizeLimit;
  readonly #queue = pLimit(BUILDS_AT_ONCE);
  /** Containers and images share layers, so the latest are kept. */
  readonly #layers = new Map<unknown, Layer>();

  constructor(settings: Settings, sizeLimit: SizeLimit) {
    this.#settings = settings;
    this.#sizeLimit = sizeLimit;
  }

  /** A build that cannot be read does not hide the others. */
  async inspect<Own extends Build>(builds: Own[], binariesOf: (build: Own) => Promise<Binary[]>): Promise<Inspection> {
    const executablesOf = async (build: Own) =>
      (await this.#queue(binariesOf, build)).map((binary) => ({ platform: build.platform, ...binary }));
    const results = await Promise.allSettled(buildsPulled(builds, this.#settings.profiles).map(executablesOf));
    const failure = results.find((result) => result.status === 'rejected');
    return {
      executables: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
      ...(failure && { reason: reasonOf(failure.reason) }),
    };
  }

  /** Reads only as many layers as it takes to find the program. */
  binariesIn({ config, layers }: BuildContents, launch: Launch): Promise<Binary[]> {
    const budget = new Budget(this.#settings.limits, this.#sizeLimit);
    const topFirst = layers.toReversed().map((stored) => {
      const load = once(() => this.#loadLayer(stored, budget));
      return () => {
        budget.checkTime();
        return load();
      };
    });
    return startedBinaries(config, topFirst, launch);
  }

  async #loadLayer(stored: StoredLayer, budget: Budget): Promise<Layer> {
    budget.download(stored.size);
    const key = stored.digest ?? stored;
    const layer = this.#layers.get(key) ?? (await stored.read((chunks) => readLayer(chunks, stored, budget)));
    this.#layers.set(key, layer);
    for (const old of [...this.#layers.keys()].slice(0, -LAYERS_KEPT)) this.#layers.delete(old);
    return layer;
  }
}
