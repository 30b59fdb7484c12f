import {
  defineMappingTag,
  defineScalarTag,
  loadAll,
  NOT_RESOLVED,
  Schema,
  seqTag,
  strTag,
  YAMLException,
} from 'js-yaml';
import { getOrSet, type Mapping } from '../data.ts';
import type { Place } from '../errors.ts';
import { DEFAULT_LIMITS, howToRaise, type Limits, MIB, perRun } from '../limits.ts';
import { addPair, readPlainScalar } from './dialect.ts';
import { expand } from './expand.ts';
import { faultAt, parseYamlTree, withoutQuotation } from './tree.ts';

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
function readQuickly(text: string, maxDepth: number): unknown[] {
  return loadAll(text, { schema, json: true, maxAliases: 0, maxDepth });
}

export type YamlReader = (text: string, origin?: Place) => unknown;

/** A syntax tree takes about this many times the memory of plain values. */
const TREE_COST = 8;

function refusal(name: 'yaml-depth' | 'alias-mib' | 'document-mib', limits: Limits): string {
  const excess = {
    'yaml-depth': `This YAML nests more than ${limits[name]} deep.`,
    'alias-mib': `The YAML aliases here expand to more than ${limits[name]} MiB.`,
    'document-mib': `This YAML document is larger than ${limits[name]} MiB.`,
  }[name];
  return `${excess} ${howToRaise(name, limits)}`;
}

/** Of what the quick parser gives up on, refuses what the other would choke on. */
function refuseIfHopeless(error: unknown, text: string, limits: Limits, origin?: Place): void {
  const { reason, mark } = error instanceof YAMLException ? error : { reason: 'it nests too deep', mark: undefined };
  const line = (mark?.line ?? 0) + 1;
  if (reason.includes('maxDepth')) throw faultAt(refusal('yaml-depth', limits), line, origin);
  if (mark && text.length * TREE_COST <= limits['document-mib'] * MIB) return;
  const remedy = `Write it as valid YAML with no aliases or tags. ${howToRaise('document-mib', limits)}`;
  throw faultAt(`Cannot read this large document: ${withoutQuotation(reason)}. ${remedy}`, line, origin);
}

/** A `parseYaml` for the documents of one stream, which share one budget for aliases. */
export function createYamlReader(limits: Limits): YamlReader {
  let aliased = 0;

  const readThroughTree: YamlReader = (text, origin) => {
    const { tree, lineAt } = parseYamlTree(text, origin);
    const fault = (message: string, offset: number) => faultAt(message, lineAt(offset), origin);
    return expand(tree.contents, {
      alias(offset, size) {
        if (size === undefined) throw fault('This alias has no anchor before it. Add one, or quote the value.', offset);
        aliased += size;
        if (aliased > limits['alias-mib'] * MIB) throw fault(refusal('alias-mib', limits), offset);
      },
      depth(offset, depth) {
        if (depth > limits['yaml-depth']) throw fault(refusal('yaml-depth', limits), offset);
      },
    });
  };

  return (text, origin) => {
    if (text.length > limits['document-mib'] * MIB) throw faultAt(refusal('document-mib', limits), 1, origin);
    let documents: unknown[];
    try {
      documents = readQuickly(text, limits['yaml-depth']).filter((document) => document !== null);
    } catch (error) {
      refuseIfHopeless(error, text, limits, origin);
      return readThroughTree(text, origin);
    }
    // The tree has the line on which to report a second document.
    return documents.length > 1 ? readThroughTree(text, origin) : (documents[0] ?? null);
  };
}

/** Reads no text twice. Those who share `known` share the values too, so none may change them. */
export function remembering(read: YamlReader, known: Map<string, unknown>): YamlReader {
  return (text, origin) => getOrSet(known, text, () => read(text, origin));
}

export const parsedInRun = perRun(() => new Map<string, unknown>());

/** For the files that a run meets again and again: Chart.yaml, what declares releases, and what Kustomize loads. */
export const readerOfRun = (limits: Limits) => remembering(createYamlReader(limits), parsedInRun(limits));

/** The value of one document, as Kubernetes reads it. `origin` is where the text starts, for errors. */
export function parseYaml(text: string, origin?: Place, limits: Limits = DEFAULT_LIMITS): unknown {
  return createYamlReader(limits)(text, origin);
}
