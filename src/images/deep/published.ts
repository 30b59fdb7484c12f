import type { ImageReference, Inspection, Launch } from '../../model/image.ts';
import type { Settings } from '../../model/settings.ts';
import type { Build } from '../registry/builds.ts';
import type { RegistryClient } from '../registry/client.ts';
import { bodyOf, fetchBuild } from '../registry/content.ts';
import type { Repository } from '../registry/session.ts';
import type { Binary } from './entrypoint.ts';
import { type BuildContents, Inspector } from './inspect.ts';

async function contentsOf(repository: Repository, build: Build): Promise<BuildContents> {
  const { config, layers } = await fetchBuild(repository, build.digest);
  return {
    config,
    layers: layers.map(({ digest, size }) => ({
      digest,
      size,
      read: async (read) => bodyOf(await repository(`blobs/${digest}`, { read, streamed: true })),
    })),
  };
}

/** `--deep` for images in a registry. What a build holds never changes, so it is cached for good. */
export function publishedInspector(client: RegistryClient, settings: Settings) {
  const inspector = new Inspector(settings, 'deep-mib');
  return (image: ImageReference, builds: Build[], launch: Launch): Promise<Inspection> =>
    inspector.inspect(builds, async (build) => {
      const subject = JSON.stringify([build.digest, launch.command, launch.args]);
      const known = client.recall<Binary[]>(image, subject);
      if (known) return known;
      const binaries = await client.withRepository(image, async (repository) =>
        inspector.binariesIn(await contentsOf(repository, build), launch),
      );
      client.remember(image, subject, binaries);
      return binaries;
    });
}
