import { labelsAt, textAt } from '../../../model/fields.ts';
import type { RenderedObject } from '../../../model/object.ts';
import type { Mapping } from '../../../support/data.ts';
import { withValueAt } from '../../../support/keys.ts';
import { helmEventsOf } from '../../declared/chart.ts';

const ANNOTATIONS = ['metadata', 'annotations'];

/** The Helm events that run at the same time as Argo CD's phases. */
const EVENTS: Record<string, string> = {
  PreSync: 'pre-install,pre-upgrade',
  PostSync: 'post-install,post-upgrade',
  SyncFail: 'post-rollback',
  PreDelete: 'pre-delete',
  PostDelete: 'post-delete',
};

const phasesOf = ({ object }: RenderedObject): string[] =>
  textAt(object, [...ANNOTATIONS, 'argocd.argoproj.io/hook'])?.match(/\w+/g) ?? [];

/** The objects that Argo CD applies, with its own hooks spelled as Helm's, which the rules know. */
export function asSynced(objects: RenderedObject[]): RenderedObject[] {
  const hasOwnHooks = objects.some((rendered) => phasesOf(rendered).some((phase) => phase !== 'Skip'));
  return objects.flatMap((rendered) => {
    const [phases, events] = [phasesOf(rendered), helmEventsOf(rendered)];
    if (phases.includes('Skip')) return [];
    if (phases.length === 0)
      return events.length > 0 && (hasOwnHooks || events.every((event) => /^test|rollback$/.test(event)))
        ? []
        : { ...rendered, synced: true };
    const annotations = labelsAt(rendered.object, ANNOTATIONS);
    const asHelms = {
      'helm.sh/hook': phases.flatMap((phase) => (Object.hasOwn(EVENTS, phase) ? (EVENTS[phase] ?? []) : [])).join(),
      'helm.sh/hook-weight': annotations['argocd.argoproj.io/sync-wave'] ?? annotations['helm.sh/hook-weight'] ?? '0',
    };
    return {
      ...rendered,
      synced: true,
      object: withValueAt(rendered.object, ANNOTATIONS, { ...annotations, ...asHelms }) as Mapping,
    };
  });
}
