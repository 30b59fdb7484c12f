// Follows a kustomization far enough to know which resource each object began as, and what was applied to it.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ObjectReference } from '../../model/api.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { KustomizationRelease } from '../../model/release.ts';
import { asList, asText, groupBy, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import type { Files } from '../../support/files.ts';
import { readerOfRun } from '../../support/yaml/parse.ts';
import { documentOf, documentsOf, readYamlFile, type YamlPlace } from '../../support/yaml/place.ts';
import { kustomizationIn, readKustomization } from './kustomization.ts';
import { type FieldSetter, imageSetter, mountSetter, operationSetter, shapeSetter } from './setters.ts';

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

/** Each fix that is tried asks for the history anew, of files that mostly stay the same. */
const documentsIn = (file: string, files: Files) =>
  files.isFile(file) ? documentsOf(readYamlFile(file, files), files.limits, readerOfRun(files.limits)) : [];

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
