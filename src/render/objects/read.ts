import { coreContainersOf, type RenderedObject } from '../../model/object.ts';
import { asText, isMapping, type KeyPath, type Mapping, once, valueAt } from '../../support/data.ts';
import { InputError, orNothing } from '../../support/errors.ts';
import { DEFAULT_LIMITS, type Limits } from '../../support/limits.ts';
import { type DocumentText, splitDocuments } from '../../support/yaml/documents.ts';
import { createYamlReader, remembering, type YamlReader } from '../../support/yaml/parse.ts';
import { looksLikeRelease } from './release-slips.ts';
import { misspeltHeadKey } from './slips.ts';

/** These make up most of a render's bytes, and no built-in rule reads more than their head. */
const BULKY_KINDS = new Set([
  'CustomResourceDefinition',
  'ConfigMap',
  'Secret',
  'PrometheusRule',
  'VMRule',
  'GrafanaDashboard',
]);

type Found = Pick<RenderedObject, 'object' | 'whole' | 'pathInDocument'>;

const isBulky = (value: unknown): value is Mapping => isMapping(value) && BULKY_KINDS.has(String(value.kind));

const headOf = ({ apiVersion, kind, metadata }: Mapping): Mapping => ({ apiVersion, kind, metadata });

/** The head of a bulky object, without parsing its body. Only for text that Helm has found to be valid. */
function skimHead(text: string, read: YamlReader): Found[] | undefined {
  if (!BULKY_KINDS.has(/^kind: *["']?(\w+)/m.exec(text)?.[1] ?? '')) return undefined;
  const fields = text.split(/\n(?=[^\s#])/).filter((field) => /^(?:apiVersion|kind|metadata):/.test(field));
  // It may not parse alone, as when it has an alias to an anchor in the body.
  const head = orNothing(() => read(fields.join('\n')));
  if (!isBulky(head) || !head.apiVersion || !head.metadata) return undefined;
  return [{ object: headOf(head), whole: once(() => read(text) as Mapping), pathInDocument: [] }];
}

/** The object itself, or the items of a list. Those of a PodList and the like may leave their kind unsaid. */
function objectsIn(value: unknown, pathInDocument: KeyPath): Found[] {
  if (!isMapping(value)) return [];
  const { apiVersion, kind, items } = value;
  // What is plainly an object is kept though it lacks its kind, to be refused.
  if (typeof kind !== 'string') {
    const isObject = (apiVersion && (coreContainersOf(value) || looksLikeRelease(value))) || misspeltHeadKey(value);
    return isObject ? [{ object: value, pathInDocument }] : [];
  }
  if (!kind.endsWith('List') || !Array.isArray(items)) {
    const body = isBulky(value) ? { object: headOf(value), whole: () => value } : { object: value };
    return [{ pathInDocument, ...body }];
  }
  const implied = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) };
  return items.flatMap((item, index) =>
    isMapping(item) ? objectsIn({ ...implied, ...item }, [...pathInDocument, 'items', index]) : [],
  );
}

/** Helm sends every document that has content, so one without a kind is kept, to be refused. */
function sentIn(value: unknown): Found[] {
  const lacksKind = isMapping(value) && typeof value.kind !== 'string' && Object.keys(value).length > 0;
  return lacksKind ? [{ object: value, pathInDocument: [] }] : objectsIn(value, []);
}

function describe(found: Found, document: DocumentText, defaultNamespace: string): RenderedObject {
  const field = (...path: string[]) => asText(valueAt(found.object, path));
  const reference = {
    apiVersion: field('apiVersion'),
    kind: field('kind'),
    namespace: field('metadata', 'namespace') || defaultNamespace,
    name: field('metadata', 'name') || field('metadata', 'generateName'),
  };
  return { ...found, ...document, reference };
}

/** The Kubernetes objects in a stream of YAML or JSON documents. `file` names it in errors. */
export function readObjects(
  stream: string,
  defaultNamespace: string,
  file: string,
  limits = DEFAULT_LIMITS,
  read = createYamlReader(limits),
) {
  return splitDocuments(stream, limits).flatMap((document) =>
    objectsIn(read(document.text, { file, line: document.line }), []).map((found) =>
      describe(found, document, defaultNamespace),
    ),
  );
}

/** The objects that `helm template` printed, each with its template. */
export function readHelmOutput(
  stream: string,
  defaultNamespace: string,
  limits: Limits,
  templates?: Set<string | undefined>,
  known = new Map<string, unknown>(),
): RenderedObject[] {
  const read = remembering(createYamlReader(limits), known);
  let template = '';
  return splitDocuments(stream, limits).flatMap((document) => {
    template = /^# Source: (.*)/.exec(document.text)?.[1] ?? template;
    if (templates && !templates.has(template)) return [];
    if (document.text.includes('\0')) {
      throw new InputError('It has zero bytes, as a template in UTF-16 does. Save it as UTF-8.', { file: template });
    }
    const objects = skimHead(document.text, read) ?? sentIn(read(document.text, { file: template }));
    return objects.map((found) => ({ ...describe(found, document, defaultNamespace), template }));
  });
}
