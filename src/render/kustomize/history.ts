import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ObjectReference } from '../../model/api.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { KustomizationRelease } from '../../model/release.ts';
import { asList, asText, groupBy, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { documentOf, readDocuments, type YamlPlace } from '../../support/yaml/place.ts';
import { kustomizationIn, readKustomization } from './kustomization.ts';

// Follows a kustomization far enough to know which resource each object began as, and what was applied to it.

// The things in a kustomization that give fields their values, each as a function from a field to what it says there.

/** What a setter says that a field is, and where it says so. */
export interface Statement {
  value: unknown;
  at: YamlPlace;
}

/** What it says about a field of the built object, if anything. */
export type FieldSetter = (object: Mapping, path: KeyPath) => Statement | undefined;

/** Patches reorder lists, so an item is known by its name or its content. */
function indexOfItem(items: unknown[], built: unknown): number {
  const name = valueAt(built, ['name']);
  return items.findIndex((item) =>
    name === undefined ? isDeepStrictEqual(item, built) : valueAt(item, ['name']) === name,
  );
}

/** A resource or a strategic merge patch: it has the object's own shape. */
export function shapeSetter(written: YamlPlace): (built: unknown, path: KeyPath) => Statement | undefined {
  return (built, path) => {
    let part = written;
    for (const [depth, key] of path.entries()) {
      const item = valueAt(built, path.slice(0, depth + 1));
      part = part.at(Array.isArray(part.value) ? indexOfItem(part.value, item) : key);
    }
    return part.value === undefined ? undefined : { value: part.value, at: part };
  };
}

/** Something that puts `written` at `mount`. Indexes there are not compared, since later changes shift them. */
function mountSetter(mount: string[], written: YamlPlace): FieldSetter {
  const fits = (token: string, key: string | number | undefined) =>
    token === key || (typeof key === 'number' && /^(-|\d+)$/.test(token));
  return (object, path) =>
    mount.every((token, depth) => fits(token, path[depth]))
      ? shapeSetter(written)(valueAt(object, path.slice(0, mount.length)), path.slice(mount.length))
      : undefined;
}

/** One operation of a JSON patch. */
function operationSetter(operation: YamlPlace): FieldSetter {
  const tokens = String(operation.at('path').value).split('/').slice(1);
  const mount = tokens.map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
  return operation.at('op').value === 'test' ? () => undefined : mountSetter(mount, operation.at('value'));
}

/** An entry of `images`. */
function imageSetter(entry: YamlPlace): FieldSetter {
  const fields = isMapping(entry.value) ? entry.value : {};
  const [name, newName, newTag, digest] = ['name', 'newName', 'newTag', 'digest'].map(
    (key) => fields[key] as string | undefined,
  );
  return (object, path) => {
    const value = valueAt(object, path);
    if (path.at(-1) !== 'image' || typeof value !== 'string') return undefined;
    const [, builtName, builtTag, builtDigest] = /^(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(value) ?? [];
    const applied =
      builtName === (newName ?? name) && builtTag === (newTag ?? builtTag) && builtDigest === (digest ?? builtDigest);
    const key = ['newName', 'newTag', 'digest'].find((own) => fields[own] !== undefined);
    return applied && key ? { value, at: entry.at(key) } : undefined;
  };
}

export interface ResourceHistory {
  kind: string;
  /** Every name that it has had; the last is the built object's. */
  names: string[];
  namespace: string;
  resource: YamlPlace;
  /** In the order in which they were applied. */
  changes: FieldSetter[];
}

function historiesOf(resource: YamlPlace): ResourceHistory[] {
  const kind = resource.text('kind');
  if (kind.endsWith('List')) return resource.items('items').flatMap(historiesOf);
  const names = [resource.text('metadata', 'name')];
  return [{ kind, names, namespace: resource.text('metadata', 'namespace'), resource, changes: [] }];
}

/** Only the wildcard `.*` of Kustomize's patterns is understood: a pull request's own expressions are not run. */
function matches(pattern: string, text: string): boolean {
  if (pattern === '' || pattern === text) return true;
  const [head = '', tail, ...more] = pattern.split('.*');
  return tail !== undefined && more.length === 0 && text.startsWith(head) && text.endsWith(tail);
}

function isSelected(selector: YamlPlace, { kind, names }: ResourceHistory): boolean {
  const name = selector.text('name') || selector.text('metadata', 'name');
  return matches(selector.text('kind'), kind) && names.some((own) => matches(name, own));
}

/** The parts of a patch's target that are checked on the built object. A term other than key=value never holds. */
function holdsFor(target: YamlPlace, object: Mapping): boolean {
  const terms = (field: string, selector: string) =>
    target
      .text(selector)
      .split(',')
      .filter(Boolean)
      .map((term) => [field, ...term.trim().split(/\s*==?\s*/)]);
  return [...terms('labels', 'labelSelector'), ...terms('annotations', 'annotationSelector')].every(
    ([field = '', key = '', value]) => value !== undefined && valueAt(object, ['metadata', field, key]) === value,
  );
}

function applyPatch(entry: YamlPlace, histories: ResourceHistory[], load: (file: string) => YamlPlace[]): void {
  const inline = typeof entry.value === 'string' ? entry : entry.at('patch');
  const file = entry.text('path') || (/\n|: /.test(entry.text()) ? '' : entry.text());
  const target = entry.at('target');
  for (const patch of file ? load(file) : inline.documentsInText()) {
    const setters = Array.isArray(patch.value) ? patch.items().map(operationSetter) : [shapeSetter(patch)];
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

function transform(kustomization: YamlPlace, histories: ResourceHistory[], load: (file: string) => YamlPlace[]): void {
  for (const field of ['patchesStrategicMerge', 'patches', 'patchesJson6902']) {
    for (const entry of kustomization.items(field)) applyPatch(entry, histories, load);
  }
  for (const history of histories) {
    const { names, changes } = history;
    names.push(kustomization.text('namePrefix') + names.at(-1) + kustomization.text('nameSuffix'));
    history.namespace = kustomization.text('namespace') || history.namespace;
    const counts = kustomization.items('replicas').filter((entry) => names.includes(entry.text('name')));
    changes.push(
      mountSetter(['metadata', 'namespace'], kustomization.at('namespace')),
      ...counts.map((entry) => mountSetter(['spec', 'replicas'], entry.at('count'))),
      ...kustomization.items('images').map(imageSetter),
    );
  }
}

const documentsIn = (file: string, files: Files) => (files.isFile(file) ? readDocuments(file, files) : []);

/** Of an entry of `resources`: a folder or a file. */
function historiesAt(entry: string, files: Files): ResourceHistory[] {
  return kustomizationIn(entry) ? readHistories(entry, files) : documentsIn(entry, files).flatMap(historiesOf);
}

/** The objects of a kustomization that Kustomize has built. A component is given those that it applies to. */
function readHistories(folder: string, files: Files, inherited: ResourceHistory[] = []): ResourceHistory[] {
  const file = kustomizationIn(folder);
  const { top, references = [] } = file ? readKustomization(file, folder, files) : {};
  if (!top) return inherited;
  const entries = (name: string) => references.flatMap(({ field, file: target }) => (field === name && target) || []);
  const resources = [...entries('resources'), ...entries('bases')].flatMap((entry) => historiesAt(entry, files));
  const histories = entries('components').reduce(
    (so, entry) => readHistories(entry, files, so),
    [...inherited, ...resources],
  );
  transform(top, histories, (patch) => documentsIn(path.resolve(folder, patch), files));
  return histories;
}

/** With what a controller adds to the folder's kustomization, or lists where that has none. */
function historiesIn({ folder, files, overlay }: KustomizationRelease): ResourceHistory[] {
  if (!overlay) return readHistories(folder, files);
  const entries = (key: string) =>
    asList(overlay.kustomization[key]).map((entry) => path.resolve(folder, String(entry)));
  const own = kustomizationIn(folder);
  const listed = own ? readKustomization(own, folder, files).references.map(({ file }) => file) : [];
  const resources = own
    ? readHistories(folder, files)
    : entries('resources').flatMap((entry) => historiesAt(entry, files));
  const components = entries('components').filter((entry) => !listed.includes(entry));
  const histories = components.reduce((so, entry) => readHistories(entry, files, so), resources);
  for (const writer of overlay.writers()) transform(writer, histories, () => []);
  const namespace = asText(overlay.kustomization.namespace);
  return histories.map((history) => ({ ...history, namespace: namespace || history.namespace }));
}

/** Tells where these kustomizations gave a field of a chart's object another value than Helm did. */
export function withPatchLines(
  built: RenderedObject,
  origin: RenderedObject,
  writers: () => YamlPlace[],
  files: Files,
): RenderedObject {
  const patchedAt = (keys: KeyPath) => {
    const object = wholeObject(built);
    if (isDeepStrictEqual(valueAt(object, keys), valueAt(wholeObject(origin), keys))) return origin.patchedAt?.(keys);
    const histories = historiesOf(documentOf({ text: JSON.stringify(origin.object) }));
    for (const writer of writers()) {
      transform(writer, histories, (patch) => documentsIn(path.resolve(writer.file ?? '', '..', patch), files));
    }
    return histories[0]?.changes
      .map((setter) => setter(object, keys))
      .findLast(Boolean)
      ?.at.place();
  };
  return { ...built, patchedAt };
}

/** Finds the history of a built object. One from a generator, a remote base or a renaming patch has none. */
export function historyFinder(release: KustomizationRelease) {
  const histories = groupBy(historiesIn(release), ({ kind, names }) => `${kind}/${names.at(-1)}`);
  return ({ kind, name, namespace }: ObjectReference): ResourceHistory | undefined => {
    const namesakes = histories.get(`${kind}/${name}`) ?? [];
    const [history, rival] = namesakes.length > 1 ? namesakes.filter((own) => own.namespace === namespace) : namesakes;
    return rival ? undefined : history;
  };
}
