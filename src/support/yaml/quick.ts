import { defineMappingTag, defineScalarTag, loadAll, NOT_RESOLVED, Schema, seqTag, strTag } from 'js-yaml';
import type { Mapping } from '../data.ts';
import { addPair, readPlainScalar } from './dialect.ts';

const neverWritten = () => false;

const plainTag = defineScalarTag('!plain', {
  implicit: true,
  identify: neverWritten,
  resolve(text) {
    const value = readPlainScalar(text);
    return value === text ? NOT_RESOLVED : value;
  },
});

const mappingTag = defineMappingTag<Mapping>('tag:yaml.org,2002:map', {
  identify: neverWritten,
  create: () => ({}),
  addPair(mapping, key, value) {
    if (key === '<<') return 'may be a merge';
    addPair(mapping, key, value);
    return '';
  },
  has: () => false,
  keys: Object.keys,
  get: (mapping, key) => mapping[String(key)],
});

const schema = new Schema([strTag, seqTag, mappingTag, plainTag]);

/** Values alone, without the time and memory of a syntax tree. Throws on aliases, merges and tags, as on faults. */
export function readQuickly(text: string, maxDepth: number): unknown[] {
  return loadAll(text, { schema, json: true, maxAliases: 0, maxDepth });
}
