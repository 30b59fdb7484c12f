// Slips in a document's text that cost an object or a field, though the YAML is valid.
import { isMap, isScalar } from 'yaml';
import { placeOfObject, type RenderedObject, wholeObject } from '../../model/object.ts';
import type { TextSlips } from '../../model/policy-input.ts';
import type { Mapping } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import { asSeen, hasInvisible, hiddenKeysIn, spellInvisible } from '../../support/yaml/invisible.ts';
import { parseYamlTree } from '../../support/yaml/tree.ts';
import { releaseSlipOf } from './release-slips.ts';

/** A key such as `Kind`, in a mapping that has all of an object's head but for that. */
export function misspeltHeadKey(value: Mapping): { written: string; meant: string } | undefined {
  const spelling = (meant: string) =>
    meant in value ? meant : Object.keys(value).find((key) => asSeen(key).toLowerCase() === meant.toLowerCase());
  const [apiVersion, kind, metadata] = ['apiVersion', 'kind', 'metadata'].map(spelling);
  if (!apiVersion || !kind || !metadata) return undefined;
  if (kind !== 'kind') return { written: kind, meant: 'kind' };
  return apiVersion === 'apiVersion' ? undefined : { written: apiVersion, meant: 'apiVersion' };
}

/** Two objects with no `---` between them read as one mapping, in which the later keys win. */
function lostObjectsOf({ text, pathInDocument }: RenderedObject): TextSlips['lostObjects'] {
  const indent = /^ *(?=[^\s#])/m.exec(text)?.[0] ?? '';
  if (pathInDocument.length > 0 || text.split(new RegExp(`^${indent}["']?kind["']? *:`, 'm')).length < 3) return [];
  const { contents } = parseYamlTree(text).tree;
  const pairs = isMap(contents) ? contents.items.filter(({ key }) => isScalar(key)) : [];
  const valuesOf = (name: string) => pairs.filter(({ key }) => String(key) === name).map(({ value }) => value);
  const heads = valuesOf('metadata');
  // A kind that is only said twice loses nothing.
  return valuesOf('kind')
    .slice(0, -1)
    .slice(0, Math.max(0, heads.length - 1))
    .map((kind, index) => {
      const head = heads[index];
      const name = isMap(head) ? head.get('name', true) : undefined;
      return { kind: String(kind), name: isScalar(name) ? String(name) : '' };
    });
}

/** Nothing for an object whose text is sound. */
export function slipsOf(rendered: RenderedObject): TextSlips | undefined {
  const lostObjects = lostObjectsOf(rendered);
  // Kustomize and `toYaml` print such a character as an escape.
  const mayHideKey = hasInvisible(rendered.text) || /\\(?:_|u20|uFEFF|xA)/i.test(rendered.text);
  const hiddenKeys = mayHideKey ? hiddenKeysIn(rendered.object) : [];
  return lostObjects.length + hiddenKeys.length > 0 ? { lostObjects, hiddenKeys } : undefined;
}

/** What no cluster takes for an object would otherwise pass unchecked. `file` names a manifest in errors. */
export function refuseUnknownKinds(objects: RenderedObject[], file = ''): RenderedObject[] {
  for (const found of objects) {
    const refusal = (key: string, message: string) =>
      new InputError(message, { file: found.template ?? file, line: placeOfObject(found).at(key).line() });
    const head = found.reference.kind && found.reference.apiVersion ? undefined : misspeltHeadKey(wholeObject(found));
    if (head) {
      const { written, meant } = head;
      throw refusal(written, `Kubernetes does not know the key "${spellInvisible(written)}". Write "${meant}".`);
    }
    const slip = releaseSlipOf(found);
    if (slip && lostObjectsOf(found).length === 0) throw refusal(slip.key, slip.message);
  }
  return objects;
}
