// CRDs run to megabytes, nearly all of it schemas, which are parsed only for a resource of their kind.
import type { Schema } from '../../model/api-table.ts';
import { listAt, mappingAt, textAt } from '../../model/fields.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import { unknownValue } from '../../model/unknown.ts';
import { asMapping, type Mapping, valueAt } from '../../support/data.ts';
import { orNothing } from '../../support/errors.ts';
import { withValueAt } from '../../support/keys.ts';
import { parseYaml } from '../../support/yaml/parse.ts';

/** A CRD that is longer was made by a generator, and its schemas are taken on trust. */
const LONGEST_CHECKED = 16 * 1024;

const VERSIONS = ['spec', 'versions'];
const SCHEMA = ['schema', 'openAPIV3Schema'];
const OPEN_SCHEMA = { type: 'object' };

export const isDefinition = ({ reference }: RenderedObject) =>
  reference.kind === 'CustomResourceDefinition' && reference.apiVersion.startsWith('apiextensions.k8s.io/');

const UNKNOWN = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', name: unknownValue('') };

/** Stands for the CRDs that a release may bring which cannot be rendered here. */
export const UNKNOWN_DEFINITION: RenderedObject = {
  reference: { ...UNKNOWN, namespace: '' },
  object: {},
  text: '',
  line: 1,
  pathInDocument: [],
};

/** Long YAML with the schemas of its CRDs blanked out. Every other line keeps its number. */
export function withoutSchemas(text: string): string {
  if (text.length <= LONGEST_CHECKED) return text;
  const opening = /^( +)openAPIV3Schema: *(?=\r?\n)/gm;
  let [kept, position] = ['', 0];
  for (let found; (found = opening.exec(text)); opening.lastIndex = position) {
    const closing = new RegExp(`\\n {0,${found[1]?.length}}[^\\s#]|$`, 'g');
    const start = (closing.lastIndex = opening.lastIndex);
    const end = closing.exec(text)?.index ?? text.length;
    const blank = '\n'.repeat(text.slice(start, end).split('\n').length - 1);
    kept += `${text.slice(position, start)} ${JSON.stringify(OPEN_SCHEMA)}${blank}`;
    position = end;
  }
  return kept + text.slice(position);
}

function readOutline(rendered: RenderedObject): Mapping {
  const { text, pathInDocument } = rendered;
  if (text.length <= LONGEST_CHECKED) return wholeObject(rendered);
  // An alias may lead into a schema, and JSON has no lines to blank.
  const skimmed = orNothing(() => valueAt(parseYaml(withoutSchemas(text)), pathInDocument)) ?? wholeObject(rendered);
  const schemas = listAt(skimmed, VERSIONS).map((_, index) => [...VERSIONS, index, ...SCHEMA]);
  const present = schemas.filter((path) => valueAt(skimmed, path));
  return asMapping(present.reduce<unknown>((outline, path) => withValueAt(outline, path, OPEN_SCHEMA), skimmed));
}

/** The renders of one source share a head that has the same text. */
const outlines = new WeakMap<Mapping, { text: string; outline: Mapping }>();

/** The CRD; without its schemas, if it is long. */
export function skimmedDefinition(rendered: RenderedObject): Mapping {
  const head = asMapping(rendered.object.metadata);
  const known = outlines.get(head);
  const outline = known?.text === rendered.text ? known.outline : readOutline(rendered);
  outlines.set(head, { text: rendered.text, outline });
  return outline;
}

export function servedVersionsOf(definition: RenderedObject): string[] {
  const { spec } = skimmedDefinition(definition);
  const served = listAt(spec, ['versions']).filter((version) => valueAt(version, ['served']) !== false);
  const names = [textAt(spec, ['version']), ...served.map((version) => textAt(version, ['name']))];
  return names.filter((name) => name !== undefined);
}

/** Before v1 of their API, CRDs kept the fields that they did not know. */
export function schemaIn(definition: RenderedObject, version: string): Schema | undefined {
  if (definition.reference.apiVersion !== 'apiextensions.k8s.io/v1') return undefined;
  const whole = orNothing(() => wholeObject(definition));
  const named = listAt(whole, VERSIONS).find((own) => textAt(own, ['name']) === version);
  return mappingAt(named, SCHEMA);
}
