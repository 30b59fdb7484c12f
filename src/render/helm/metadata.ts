import type { Location } from '../../model/api.ts';
import { asText, isMapping, type Mapping } from '../../support/data.ts';
import type { Limits } from '../../support/limits.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { lineOfPath, parseYamlTree } from '../../support/yaml/tree.ts';

export interface Dependency {
  name: string;
  /** A version or a range; empty for any. */
  version: string;
  repository: string;
  condition: string;
  tagged: boolean;
  locate: () => Location;
}

export interface ChartMetadata {
  name: string;
  version: string;
  isLibrary: boolean;
  dependencies: Dependency[];
}

/** One of a chart's files, with its name as reports spell it; nothing if it is absent. */
export type ChartReader = (name: string) => { text: string; file: string } | undefined;

function readFields(read: ChartReader, name: string, limits: Limits): { fields: Mapping; listed: Dependency[] } {
  const { text, file } = read(name) ?? { text: '', file: name };
  const value = parseYaml(text, { file }, limits);
  const fields = isMapping(value) ? value : {};
  const entries = Array.isArray(fields.dependencies) ? fields.dependencies.filter(isMapping) : [];
  const listed = entries.map((entry, index) => ({
    name: asText(entry.name),
    version: asText(entry.version),
    repository: asText(entry.repository),
    condition: asText(entry.condition),
    tagged: Array.isArray(entry.tags) && entry.tags.length > 0,
    locate: () => ({ file, line: lineOfPath(parseYamlTree(text), ['dependencies', index]) }),
  }));
  return { fields, listed };
}

export function readMetadata(read: ChartReader, limits: Limits): ChartMetadata {
  const { fields, listed } = readFields(read, 'Chart.yaml', limits);
  return {
    name: asText(fields.name),
    version: asText(fields.version),
    isLibrary: asText(fields.type).toLowerCase() === 'library',
    dependencies: listed.length > 0 ? listed : readFields(read, 'requirements.yaml', limits).listed,
  };
}

/** The versions that the chart's lock pins, if it has one. */
export function readLock(read: ChartReader, limits: Limits): Dependency[] | undefined {
  const name = ['Chart.lock', 'requirements.lock'].find(read);
  return name === undefined ? undefined : readFields(read, name, limits).listed;
}

/** The folder that a file:// repository names, as it is written. */
export function localPathOf({ repository }: Dependency): string | undefined {
  return repository.startsWith('file://') ? repository.slice('file://'.length) : undefined;
}
