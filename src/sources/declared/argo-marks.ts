// What Argo CD leaves on the cluster. Pruning an object and deleting an Application heed different marks.
import { annotationsOf, isKeptByHelm } from '../../model/fields.ts';
import type { Deletion } from '../../model/release.ts';
import type { Mapping } from '../../support/data.ts';

/** `defaults` are the Application's sync options, which the object's own overrule. */
export function isSparedByArgo(object: Mapping, deletion: Deletion, defaults: string[]): boolean {
  const own = annotationsOf(object)['argocd.argoproj.io/sync-options']?.split(',') ?? [];
  const options = [...own, ...defaults].map((option) => option.trim().split('='));
  const isOff = (wanted: string) => ['false', 'confirm'].includes(options.find(([name]) => name === wanted)?.[1] ?? '');
  if (deletion === 'prune') return isOff('Prune');
  return isOff('Delete') || isKeptByHelm(object) || object.kind === 'CustomResourceDefinition';
}
