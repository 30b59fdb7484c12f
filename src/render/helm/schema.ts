import { isMapping, type Mapping } from '../../support/data.ts';
import { lineIndexAt } from '../../support/yaml/documents.ts';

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
  try {
    const schema = JSON.parse(json) as Mapping;
    // Below the top, an id changes what `#` stands for.
    if (/"\$?id":"/.test(JSON.stringify({ ...schema, $id: undefined }))) return false;
    const live = referencesIn(JSON.stringify(withoutSamples(schema)));
    return live.every((found) => !leadsOutside(found) && (KNOWN_DRAFT.test(found.address) || isToDefinition(found)));
  } catch {
    return false;
  }
}

/** The first place where a values.schema.json would make Helm load a file or URL. */
export function outsideReference(schema: string): { address: string; line: number } | undefined {
  const first = referencesIn(schema).find(leadsOutside);
  if (!first || areOnlySamples(schema)) return undefined;
  return { address: first.address, line: lineIndexAt(schema, first.offset) + 1 };
}
