import path from 'node:path';
import type { Contents, OutsideSchema } from '../../model/chart.ts';
import { isMapping, type Mapping } from '../../support/data.ts';
import { InputError, orNothing, withPlaceInMessage } from '../../support/errors.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';
import { readerOf, type SizeBudget } from './contents.ts';
import { unpack } from './package.ts';

/** A JSON string and, if it is a key, its string value. Parsing would miss what Helm reads before a syntax error. */
const STRING_PAIR = /"([^"\\]*(?:\\.[^"\\]*)*)"?(?:\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)"?)?/gs;

const LOADING_KEYS = new Set(['$schema', '$ref', '$dynamicRef', '$recursiveRef']);

/** Helm has these built in; any other `$schema` is fetched like a reference. */
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/(?:draft-0[467]\/|draft\/(?:2019-09|2020-12)\/)?schema#?$/;

/** These hold sample values, in which `$ref` means nothing. */
const SAMPLE_KEYS = new Set(['default', 'examples', 'const', 'enum']);

/** These hold schemas under names of the author's choosing. */
const NAMING_KEYS = new Set(['properties', 'patternProperties', 'definitions', '$defs']);

interface Reference {
  keyword: string;
  address: string;
  offset: number;
}

function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code?: string, character?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (character ?? ''),
  );
}

function referencesIn(json: string): Reference[] {
  const references: Reference[] = [];
  for (const { 1: key = '', 2: value, index } of json.matchAll(STRING_PAIR)) {
    const keyword = unescaped(key);
    if (value && LOADING_KEYS.has(keyword)) references.push({ keyword, address: unescaped(value), offset: index });
  }
  return references;
}

function leadsOutside({ keyword, address }: Reference): boolean {
  return !KNOWN_DRAFT.test(address) && (keyword === '$schema' || !address.startsWith('#'));
}

/** That of es-toolkit would drop a property called `__proto__`, and a reference in it. */
const mapValues = (mapping: Mapping, change: (value: unknown) => unknown) =>
  Object.fromEntries(Object.entries(mapping).map(([key, value]) => [key, change(value)]));

/** Samples are dropped only where they are sure to be samples; the rest is kept whole. */
function withoutSamples(schema: unknown): unknown {
  if (!isMapping(schema)) return schema;
  const kept = Object.entries(schema).filter(([key]) => !SAMPLE_KEYS.has(key));
  return Object.fromEntries(
    kept.map(([key, value]) => {
      if (NAMING_KEYS.has(key) && isMapping(value)) return [key, mapValues(value, withoutSamples)];
      return [key, key === 'items' || key === 'additionalProperties' ? withoutSamples(value) : value];
    }),
  );
}

/** Only `#/$defs/NAME` is sure not to make a schema of a sample. */
const isToDefinition = ({ address }: Reference) => /^#(?:\/(?:\$defs|definitions)\/[\w.-]+)?$/.test(address);

/** Whether Helm is sure to follow none of a schema's outside references, as they all stand in samples. */
function areOnlySamples(json: string): boolean {
  const schema = JSON.parse(json) as Mapping;
  // Below the top, an id changes what `#` stands for.
  if (/"\$?id":"/.test(JSON.stringify({ ...schema, $id: undefined }))) return false;
  const live = referencesIn(JSON.stringify(withoutSamples(schema)));
  return live.every((found) => !leadsOutside(found) && (KNOWN_DRAFT.test(found.address) || isToDefinition(found)));
}

/** The first place where a values.schema.json would make Helm load a file or URL. */
function outsideReference(schema: string): { address: string; line: number } | undefined {
  const first = referencesIn(schema).find(leadsOutside);
  if (!first || orNothing(() => areOnlySamples(schema))) return undefined;
  return { address: first.address, line: lineIndexAt(schema, first.offset) + 1 };
}

/** The folders in which Helm looks for a chart or subchart. In any case, as macOS and Windows match names. */
const CHART_FOLDER = String.raw`^(?:charts/[^_./][^/]*/)*`;
const SCHEMA = new RegExp(String.raw`${CHART_FOLDER}values\.schema\.json$`, 'i');
const PACKAGED_SUBCHART = new RegExp(String.raw`${CHART_FOLDER}charts/[^_./][^/]*\.tgz$`, 'i');

/** Only an archive that holds itself nests deeper. */
const DEEPEST_ARCHIVE = 20;

function outsideSchemasIn(contents: Contents, label: string): OutsideSchema[] {
  const read = readerOf(contents, label);
  return [...contents.keys()].flatMap((name) => {
    const schema = SCHEMA.test(name) ? read(name) : undefined;
    const reference = schema && outsideReference(schema.text);
    return reference ? { file: path.posix.join(label, name), ...reference } : [];
  });
}

/** What the loading of one chart keeps track of. */
export interface Loading {
  budget: SizeBudget;
  /** The files of each archive met so far. */
  packages: Map<Buffer, Contents>;
  outsideSchemas: OutsideSchema[];
}

/** Unpacks a chart's subcharts within the budget, and notes the schemas that would make Helm reach outside it. */
export async function inspectChart(contents: Contents, label: string, loading: Loading, depth = 0): Promise<void> {
  loading.outsideSchemas.push(...outsideSchemasIn(contents, label));
  for (const [name, read] of contents) {
    if (PACKAGED_SUBCHART.test(name)) await openPackage(read(), path.posix.join(label, name), loading, depth + 1);
  }
}

/** The files of a packaged chart that has passed inspection. */
export async function openPackage(archive: Buffer, label: string, loading: Loading, depth = 0): Promise<Contents> {
  if (depth > DEEPEST_ARCHIVE) throw new InputError(`${label} is nested in too many archives. Remove it.`);
  const contents = await unpack(archive, label, loading.budget);
  loading.packages.set(archive, contents);
  await withPlaceInMessage(() => inspectChart(contents, label, loading, depth));
  return contents;
}
