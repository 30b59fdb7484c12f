// Follows a kustomization far enough to know which resource each object began as, and what was applied to it.
import { statSync } from 'node:fs';
import path from 'node:path';
import { opensLiteralBlock } from '../../probe/lines/field.ts';
import { type KeyPath, type Mapping, memoize, valueAt } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';
import { readText } from '../../support/files.ts';
import { staysInside } from '../../support/paths.ts';
import { splitDocuments } from '../../support/yaml/documents.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import { lineOfPath, parseYamlTree } from '../../support/yaml/tree.ts';
import { kustomizationIn } from './references.ts';
import {
  type FieldSetter,
  imageSetter,
  itemsOf,
  mountSetter,
  operationSetter,
  partOf,
  shapeSetter,
  type Written,
} from './setters.ts';

export interface ResourceHistory {
  kind: string;
  /** Every name that it has had; the last is the built object's. */
  names: string[];
  namespace: string;
  resource: Written;
  /** In the order in which they were applied. */
  changes: FieldSetter[];
}

function textAt({ value }: Written, ...keys: KeyPath): string {
  const text = valueAt(value, keys);
  return typeof text === 'string' ? text : '';
}

function documentsIn(text: string, placeOfLine: (line: number) => Place): Written[] {
  const treeOf = memoize((document: string) => parseYamlTree(document));
  return splitDocuments(text).map((document) => ({
    value: parseYaml(document.text),
    placeOf: (keys) => placeOfLine(document.line + lineOfPath(treeOf(document.text), keys) - 1),
  }));
}

function documentsOf(file: string, root: string): Written[] {
  const isReadable = staysInside(root, file) && statSync(file, { throwIfNoEntry: false })?.isFile();
  return isReadable ? documentsIn(readText(file), (line) => ({ file, line })) : [];
}

/** A patch kept as a string has lines of its own only in a literal block. */
function inlineDocuments(patch: Written): Written[] {
  return documentsIn(textAt(patch), (line) => {
    const { file, line: opening = 1 } = patch.placeOf([]);
    return { file, line: opensLiteralBlock(readText(file), opening) ? opening + line : opening };
  });
}

function historiesOf(resource: Written): ResourceHistory[] {
  const kind = textAt(resource, 'kind');
  if (kind.endsWith('List')) return itemsOf(resource, 'items').flatMap(historiesOf);
  const names = [textAt(resource, 'metadata', 'name')];
  return [{ kind, names, namespace: textAt(resource, 'metadata', 'namespace'), resource, changes: [] }];
}

/** Only the wildcard `.*` of Kustomize's patterns is understood: a pull request's own expressions are not run. */
function matches(pattern: string, text: string): boolean {
  if (pattern === '' || pattern === text) return true;
  const [head = '', tail, ...more] = pattern.split('.*');
  return tail !== undefined && more.length === 0 && text.startsWith(head) && text.endsWith(tail);
}

function isSelected(selector: Written, { kind, names }: ResourceHistory): boolean {
  const name = textAt(selector, 'name') || textAt(selector, 'metadata', 'name');
  return matches(textAt(selector, 'kind'), kind) && names.some((own) => matches(name, own));
}

/** The parts of a patch's target that are checked on the built object. A term other than key=value never holds. */
function holdsFor(target: Written, object: Mapping): boolean {
  const terms = (field: string, selector: string) =>
    textAt(target, selector)
      .split(',')
      .filter(Boolean)
      .map((term) => [field, ...term.trim().split(/\s*==?\s*/)]);
  return [...terms('labels', 'labelSelector'), ...terms('annotations', 'annotationSelector')].every(
    ([field = '', key = '', value]) => value !== undefined && valueAt(object, ['metadata', field, key]) === value,
  );
}

function applyPatch(entry: Written, histories: ResourceHistory[], load: (file: string) => Written[]): void {
  const inline = typeof entry.value === 'string' ? entry : partOf(entry, 'patch');
  const file = textAt(entry, 'path') || (/\n|: /.test(textAt(entry)) ? '' : textAt(entry));
  const target = partOf(entry, 'target');
  for (const patch of file ? load(file) : inlineDocuments(inline)) {
    const setters = Array.isArray(patch.value) ? itemsOf(patch).map(operationSetter) : [shapeSetter(patch)];
    // A patch's own head only says where it applies.
    const changes = setters.map(
      (setter): FieldSetter =>
        (object, keys) =>
          keys.length > 1 && holdsFor(target, object) ? setter(object, keys) : undefined,
    );
    for (const history of histories)
      if (isSelected(target.value ? target : patch, history)) history.changes.push(...changes);
  }
}

function transform(kustomization: Written, histories: ResourceHistory[], load: (file: string) => Written[]): void {
  for (const field of ['patchesStrategicMerge', 'patches', 'patchesJson6902']) {
    for (const entry of itemsOf(kustomization, field)) applyPatch(entry, histories, load);
  }
  for (const history of histories) {
    const { names, changes } = history;
    names.push(textAt(kustomization, 'namePrefix') + names.at(-1) + textAt(kustomization, 'nameSuffix'));
    history.namespace = textAt(kustomization, 'namespace') || history.namespace;
    const counts = itemsOf(kustomization, 'replicas').filter((entry) => names.includes(textAt(entry, 'name')));
    changes.push(
      mountSetter(['metadata', 'namespace'], partOf(kustomization, 'namespace')),
      ...counts.map((entry) => mountSetter(['spec', 'replicas'], partOf(entry, 'count'))),
      ...itemsOf(kustomization, 'images').map(imageSetter),
    );
  }
}

/** The objects of a kustomization that Kustomize has built. A component is given those that it applies to. */
export function readHistories(folder: string, root: string, inherited: ResourceHistory[] = []): ResourceHistory[] {
  const file = kustomizationIn(folder);
  const kustomization = file && documentsOf(file, root).find(({ value }) => value !== null);
  if (!kustomization) return inherited;
  const entries = (field: string) => itemsOf(kustomization, field).map((entry) => path.resolve(folder, textAt(entry)));
  const resources = [...entries('resources'), ...entries('bases')].flatMap((entry) =>
    kustomizationIn(entry) ? readHistories(entry, root) : documentsOf(entry, root).flatMap(historiesOf),
  );
  const histories = entries('components').reduce(
    (so, entry) => readHistories(entry, root, so),
    [...inherited, ...resources],
  );
  transform(kustomization, histories, (patch) => documentsOf(path.resolve(folder, patch), root));
  return histories;
}
