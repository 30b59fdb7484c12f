import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { RenderedRelease } from '../../model/analysis.ts';
import { type RenderedObject, wholeObject } from '../../model/object.ts';
import type { KustomizationRelease } from '../../model/release.ts';
import { historyFinder, type ResourceHistory } from '../../render/kustomize/history.ts';
import { kustomizationIn, readKustomization } from '../../render/kustomize/kustomization.ts';
import { shapeSetter } from '../../render/kustomize/setters.ts';
import { isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { withValueAt } from '../../support/keys.ts';
import { isInside } from '../../support/paths.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import { yamlText } from '../../support/yaml/edit/layout.ts';
import type { YamlPlace } from '../../support/yaml/place.ts';
import { changeAt } from '../proposals/edits.ts';
import { missingPart, objectChanges } from '../proposals/object-changes.ts';
import { attemptsAt, phraseOf, proposalFrom } from '../proposals/proposal.ts';
import type { DocumentChange, Fixer } from '../proposals/types.ts';

/** Whether a file is this kustomization's own, and not part of a base or component that others may use too. */
function isOwn(file: string | undefined, folder: string): boolean {
  if (file === undefined || !isInside(folder, file)) return false;
  const above = path.dirname(file);
  return above === folder || (!kustomizationIn(above) && isOwn(above, folder));
}

/** The change in the overlay's own patch or resource that last wrote the field. A resource may lack the field. */
function inOwnFile(change: YamlChange, object: Mapping, history: ResourceHistory, folder: string): DocumentChange[] {
  const setters = [...history.changes.toReversed(), shapeSetter(history.resource)];
  const written = setters.map((setter) => setter(object, change.path)).find(Boolean)?.at;
  // Without its value, an operation of a JSON patch would be broken.
  if (change.op === 'delete' && written?.path.at(-1) === 'value') return [];
  const [place, keys] = written ? [written, []] : [history.resource, change.path];
  return isOwn(place.file, folder) ? [{ ...changeAt(place, { ...change, path: keys }), phrase: phraseOf(change) }] : [];
}

const pointerTo = (keys: KeyPath) =>
  keys.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/** A change as operations of a JSON patch. `object` has the earlier changes' additions, so none is made twice. */
function operationsFor(change: YamlChange, object: unknown): Mapping[] {
  const pointer = pointerTo(change.path);
  const current = valueAt(object, change.path);
  if (change.op === 'delete') {
    // An index may mean another item once the base has changed.
    const removal = { op: 'remove', path: pointer };
    const hasIndex = change.path.some((key) => typeof key === 'number');
    return hasIndex ? [{ op: 'test', path: pointer, value: current }, removal] : [removal];
  }
  if (change.op === 'append' && Array.isArray(current))
    return change.items.map((value) => ({ op: 'add', path: `${pointer}/-`, value }));
  const value = change.op === 'set' ? change.value : change.items;
  if (current != null) return [{ op: 'replace', path: pointer, value }];
  const missing = missingPart(change.path, object);
  return [{ op: 'add', path: pointerTo(missing), value: withValueAt({}, change.path.slice(missing.length), value) }];
}

/** A new entry under `patches`. It is applied before the kustomization renames anything, so it takes the older name. */
function asPatch(changes: YamlChange[], rendered: RenderedObject, top: YamlPlace, { resources }: RenderedRelease) {
  const { kind, name, namespace } = rendered.reference;
  const [prefix, suffix] = [top.text('namePrefix'), top.text('nameSuffix')];
  const isRenamed = name.startsWith(prefix) && name.endsWith(suffix);
  const hasNamesake = resources.some(
    ({ rendered: other }) => other !== rendered && other.reference.kind === kind && other.reference.name === name,
  );
  const target = {
    kind,
    name: isRenamed ? name.slice(prefix.length, name.length - suffix.length) : name,
    ...(hasNamesake && { namespace }),
  };
  let object: unknown = wholeObject(rendered);
  // From the back, so that one removal shifts no other's index.
  const ordered = changes.every(({ op }) => op === 'delete') ? changes.toReversed() : changes;
  const operations = ordered.flatMap((change) => {
    const own = operationsFor(change, object);
    if (change.op === 'set') object = withValueAt(object, change.path, change.value);
    return own;
  });
  const patch = yamlText(operations);
  const phrase = `patch ${kind} ${name} to ${changes.map(phraseOf).join(', and ')}`;
  return { ...changeAt(top, { op: 'append', path: ['patches'], items: [{ target, patch }] }), phrase };
}

function readOverlay(release: KustomizationRelease) {
  const { folder, files, overlay } = release;
  const file = kustomizationIn(folder);
  return {
    top: file ? readKustomization(file, folder, files).top : overlay?.writers().at(-1),
    historyOf: historyFinder(release),
  };
}

/** Changes the overlay that was checked: its own resource or patch, else by a new patch. A base is left alone. */
export const kustomizationFixer: Fixer = () => {
  const overlayOf = memoize(readOverlay);
  return (violation) => {
    const { rendering, resource } = violation;
    if (rendering?.release.kind !== 'kustomization' || !resource) return [];
    const { folder } = rendering.release;
    const { top, historyOf } = overlayOf(rendering.release);
    const { rendered } = resource;
    const history = historyOf((rendered.built ?? rendered).reference);
    return attemptsAt(violation).flatMap((remedies) => {
      const changes = remedies.flatMap((remedy) => objectChanges(remedy, violation));
      const own = history ? changes.flatMap((change) => inOwnFile(change, wholeObject(rendered), history, folder)) : [];
      const ways = [
        ...(own.length === changes.length ? [own] : []),
        ...(top && isMapping(top.value) ? [[asPatch(changes, rendered, top, rendering)]] : []),
      ];
      return ways.map((way) => proposalFrom(way, remedies, violation));
    });
  };
};
