import path from 'node:path';
import { profilesOf } from '../model/profile.ts';
import type { OpenSource, Parts, Release, Source } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { variantRelease } from '../render/helm/values.ts';
import { explainingDiskFaults } from '../support/disk.ts';
import { Files } from '../support/files.ts';
import { readYamlFile } from '../support/yaml/place.ts';
import { withHelmCharts } from './declared/helm-charts.ts';
import { autoscalersBeside } from './kinds/autoscalers.ts';
import { chartReleases } from './kinds/chart.ts';

/** The ways in which a source is installed. */
async function readParts(source: Source, files: Files, settings: Settings): Promise<Parts> {
  const { kind, path: where, scenarios, declared } = source;
  if (kind === 'chart') return { releases: await chartReleases(source, files, settings) };
  if (kind === 'kustomization') {
    const all = await Promise.all(
      scenarios.map(({ name, namespace }) =>
        withHelmCharts({ kind, scenario: name, namespace, folder: where, files }, settings),
      ),
    );
    return {
      releases: all.flatMap(({ releases }) => releases),
      unchecked: all.flatMap(({ unchecked = [] }) => unchecked),
    };
  }
  if (kind === 'manifest') {
    const { stdin = '' } = settings;
    if (where === '-') files.record(where, Buffer.from(stdin));
    const file = where === '-' ? { text: stdin } : readYamlFile(where, files);
    const hasBudget = where !== '-' && file.text.includes('PodDisruptionBudget');
    return {
      releases: scenarios.map(({ name, namespace }) => {
        const autoscalers = hasBudget ? autoscalersBeside(where, namespace, files) : undefined;
        return { kind, scenario: name, namespace, file, autoscalers };
      }),
    };
  }
  // A table installs nothing. It is read now, so that a missing file is a failure and the cache's key covers it.
  if (kind === 'arch-table') files.read(where);
  // The search has found what a GitOps repository declares, and knows how to open it.
  return (await declared?.open(files)) ?? { releases: [] };
}

/** Reads a source as `files` have it. Throws an InputError if it is unsafe or incomplete. */
export function openSource(source: Source, settings: Settings, files = new Files(source.root, settings)) {
  return explainingDiskFaults(async (): Promise<OpenSource> => {
    if (path.isAbsolute(source.path)) files.assertInside(source.path);
    const scenarios = source.scenarios.filter((scenario) => profilesOf(scenario, settings).length > 0);
    const { releases, unchecked = [] } = await readParts({ ...source, scenarios }, files, settings);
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
