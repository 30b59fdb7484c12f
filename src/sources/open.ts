import path from 'node:path';
import { profilesOf } from '../model/profile.ts';
import type { OpenSource, Release, Source } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { variantRelease } from '../render/helm/values.ts';
import { explainingDiskFaults } from '../support/disk.ts';
import { Files } from '../support/files.ts';
import { archTableKind } from './kinds/arch-table.ts';
import { chartKind } from './kinds/chart.ts';
import type { SourceKind } from './kinds/kind.ts';
import { kustomizationKind } from './kinds/kustomization.ts';
import { manifestKind } from './kinds/manifest.ts';
import { releaseKind } from './kinds/release.ts';

/** A named path is of the first of these that identifies it. */
export const SOURCE_KINDS: SourceKind[] = [chartKind, kustomizationKind, manifestKind, archTableKind, releaseKind];

/** Reads a source as `files` have it. Throws an InputError if it is unsafe or incomplete. */
export function openSource(source: Source, settings: Settings, files = new Files(source.root, settings)) {
  return explainingDiskFaults(async (): Promise<OpenSource> => {
    if (path.isAbsolute(source.path)) files.assertInside(source.path);
    const kind = SOURCE_KINDS.find(({ name }) => name === source.kind);
    const scenarios = source.scenarios.filter((scenario) => profilesOf(scenario, settings).length > 0);
    const parts = (await kind?.releases({ ...source, scenarios }, files, settings)) ?? [];
    const { releases, unchecked } = Array.isArray(parts) ? { releases: parts, unchecked: [] } : parts;
    const namedBy = ({ scenario }: Release) =>
      (scenarios.find(({ name }) => name === scenario) ?? scenarios[0])?.profiles;
    const declared = releases.map((release) => ({ profiles: namedBy(release), ...release }));
    const explored = (source.variants ?? []).flatMap((variant) => {
      const release = declared.find(({ scenario }) => scenario === variant.of);
      return release?.kind === 'chart' ? variantRelease(release, variant) : [];
    });
    return { ...source, files, releases: [...declared, ...explored], unchecked };
  });
}
