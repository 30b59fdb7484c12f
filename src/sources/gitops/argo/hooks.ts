import { uniq } from 'es-toolkit';
import { labelsAt, qualifiedKindOf, textAt } from '../../../model/fields.ts';
import type { RenderedObject } from '../../../model/object.ts';
import type { Mapping } from '../../../support/data.ts';
import { withValueAt } from '../../../support/keys.ts';

const ANNOTATIONS = ['metadata', 'annotations'];

/** The Helm events that run at the same time as Argo CD's phases. A Sync hook runs among the ordinary objects. */
const EVENTS = new Map([
  ['PreSync', ['pre-install', 'pre-upgrade']],
  ['Sync', []],
  ['PostSync', ['post-install', 'post-upgrade']],
  ['SyncFail', ['post-rollback']],
  ['PreDelete', ['pre-delete']],
  ['PostDelete', ['post-delete']],
]);

/** Argo CD cannot tell an install from an upgrade, and never tests or rolls back. */
const phaseOf = (event: string) =>
  [...EVENTS].find(([phase, events]) => phase !== 'SyncFail' && events.includes(event))?.[0] ?? [];

const wordsOf = (text = '') => text.split(',').map((word) => word.trim());

/** Nothing for what is never applied. Argo CD's annotation displaces Helm's, on that object only. */
function asSyncedObject(rendered: RenderedObject): RenderedObject[] {
  const annotations = labelsAt(rendered.object, ANNOTATIONS);
  const { 'argocd.argoproj.io/hook': own, 'helm.sh/hook': helms } = annotations;
  const weights = [annotations['argocd.argoproj.io/sync-wave'], annotations['helm.sh/hook-weight']];
  if ([own, helms, weights[1]].every((text) => text === undefined)) return [{ ...rendered, synced: true }];
  const stated = wordsOf(own).filter((phase) => EVENTS.has(phase));
  const fromHelm =
    own === undefined && (helms ?? 'crd-install') === 'crd-install' ? ['Sync'] : wordsOf(helms).flatMap(phaseOf);
  const phases = stated.length > 0 || wordsOf(own).includes('Skip') ? stated : fromHelm;
  if (phases.length === 0) return [];
  const events = uniq(phases.flatMap((phase) => EVENTS.get(phase) ?? [])).join();
  const wave = weights.find((text = '') => /^[+-]?\d+$/.test(text)) ?? '0';
  const asHelms = { 'helm.sh/hook': events, [events ? 'helm.sh/hook-weight' : 'argocd.argoproj.io/sync-wave']: wave };
  const object = withValueAt(rendered.object, ANNOTATIONS, { ...annotations, ...asHelms }) as Mapping;
  return [{ ...rendered, synced: true, object }];
}

/** Nothing for an object that gets a new name each time. */
export function identityOf({ object, reference }: RenderedObject): string | undefined {
  return (
    textAt(object, ['metadata', 'name']) && [qualifiedKindOf(reference), reference.namespace, reference.name].join()
  );
}

/** The objects that Argo CD applies, with its own hooks spelled as Helm's, which the rules know. Of namesakes, the last. */
export function asSynced(objects: RenderedObject[]): RenderedObject[] {
  const last = new Map(objects.map((rendered) => [identityOf(rendered) || rendered, rendered]));
  return [...last.values()].flatMap(asSyncedObject);
}
