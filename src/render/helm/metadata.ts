import path from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { isMapping } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import type { Limits } from '../../support/limits.ts';
import { realPath } from '../../support/paths.ts';
import { readerOfRun } from '../../support/yaml/parse.ts';
import { documentOf, readYamlFile, type YamlFile, type YamlPlace } from '../../support/yaml/place.ts';

export interface Dependency {
  name: string;
  alias: string;
  /** A version or a range; empty for any. */
  version: string;
  repository: string;
  condition: string;
  tags: string[];
  at: YamlPlace;
}

export interface ChartMetadata {
  name: string;
  version: string;
  isLibrary: boolean;
  dependencies: Dependency[];
}

/** One of a chart's files; nothing if it is absent. */
export type ChartReader = (name: string) => YamlFile | undefined;

function readTop(read: ChartReader, name: string, limits: Limits): YamlPlace {
  return documentOf(read(name) ?? { text: '', name }, undefined, readerOfRun(limits));
}

function dependenciesIn(top: YamlPlace): Dependency[] {
  const entries = top.items('dependencies').filter(({ value }) => isMapping(value));
  return entries.map((at) => ({
    name: at.text('name'),
    alias: at.text('alias'),
    version: at.text('version'),
    repository: at.text('repository'),
    condition: at.text('condition'),
    tags: at.texts('tags'),
    at,
  }));
}

export function readMetadata(read: ChartReader, limits: Limits): ChartMetadata {
  const top = readTop(read, 'Chart.yaml', limits);
  const listed = dependenciesIn(top);
  return {
    name: top.text('name'),
    version: top.text('version'),
    isLibrary: top.text('type').toLowerCase() === 'library',
    dependencies: listed.length > 0 ? listed : dependenciesIn(readTop(read, 'requirements.yaml', limits)),
  };
}

/** The versions that the chart's lock pins, if it has one. */
export function readChartLock(read: ChartReader, limits: Limits): Dependency[] | undefined {
  const name = ['Chart.lock', 'requirements.lock'].find(read);
  return name === undefined ? undefined : dependenciesIn(readTop(read, name, limits));
}

/** The folder that a file:// repository names, as it is written. */
export function localPathOf({ repository }: Dependency): string | undefined {
  return repository.startsWith('file://') ? repository.slice('file://'.length) : undefined;
}

/** Helm's ranges have a few forms that npm's lack. Those are given the benefit of the doubt. */
export function isWithin(version: string, range: string): boolean {
  const options = { loose: true, includePrerelease: true };
  const spaced = range.replaceAll(',', ' ');
  return version === range || validRange(spaced, options) === null || satisfies(version, spaced, options);
}

/** Reads single files of a chart in the checkout, before it has been opened. */
export function checkoutReader(folder: string, files: Files): ChartReader {
  return (name) => {
    const file = path.join(folder, name);
    return files.isFile(file) ? readYamlFile(file, files) : undefined;
  };
}

/** Nothing if it cannot be read: opening the chart reports why. */
export function peekAtMetadata(folder: string, files: Files): ChartMetadata | undefined {
  return orNothing(() => readMetadata(checkoutReader(folder, files), files.limits));
}

/** A chart's folder, and those of its file:// dependencies at every depth. */
export function withLocalDependencies(chart: string, files: Files): string[] {
  const folders = new Set([chart]);
  for (const folder of folders) {
    const locals = peekAtMetadata(folder, files)?.dependencies.flatMap((one) => localPathOf(one) ?? []) ?? [];
    for (const local of locals) folders.add(realPath(path.resolve(folder, local)));
  }
  return [...folders];
}
