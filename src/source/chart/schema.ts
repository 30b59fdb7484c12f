/** A JSON string and, if it is a key, its string value. Parsing would miss what Helm reads before a syntax error. */
const STRING_PAIR = /"([^"\\]*(?:\\.[^"\\]*)*)"?(?:\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)"?)?/gs;

const REFERENCE_KEYS = new Set(['$ref', '$dynamicRef', '$recursiveRef']);

/** Helm has these built in; any other `$schema` is fetched like a reference. */
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org\/(?:draft-0[467]\/|draft\/(?:2019-09|2020-12)\/)?schema#?$/;

function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code?: string, character?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (character ?? ''),
  );
}

/** The first place where a values.schema.json would make Helm load a file or URL. */
export function outsideReference(schema: string): { address: string; line: number } | undefined {
  for (const { 1: key = '', 2: value, index } of schema.matchAll(STRING_PAIR)) {
    if (!value) continue;
    const keyword = unescaped(key);
    if (keyword !== '$schema' && !REFERENCE_KEYS.has(keyword)) continue;
    const address = unescaped(value);
    if (KNOWN_DRAFT.test(address) || (keyword !== '$schema' && address.startsWith('#'))) continue;
    return { address, line: schema.slice(0, index).split('\n').length };
  }
  return undefined;
}
