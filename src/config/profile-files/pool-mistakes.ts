import { nearest } from '../../support/words.ts';
import type { Mistake } from '../../support/yaml/user-document.ts';
import type { WrittenPool } from '../profile/schema.ts';

/** Whether `pool` says otherwise in the field that stands for this label. */
function contradicts({ arch, os = 'linux' }: WrittenPool, field: string, value: string): boolean {
  return [field === 'arch' ? arch : os].flat().some((stated) => stated?.split('/')[0] !== value);
}

function mistakeIn(pool: WrittenPool, siblings: WrittenPool[]): Mistake | undefined {
  const { name, arch, nodes, os, osVersion, labels = {}, requirements = [] } = pool;
  if (arch === undefined) {
    const complete = siblings.filter((other) => other.arch !== undefined).map((other) => other.name);
    const meant = nearest(name, complete);
    const hint = meant === undefined ? '' : ` Or did you mean the pool "${meant}"?`;
    return { path: [], message: `The pool "${name}" has no arch. Add one, such as arch: amd64.${hint}` };
  }
  if (typeof nodes === 'object' && (nodes.min ?? 0) > (nodes.max ?? Infinity)) {
    return { path: ['nodes'], message: `nodes: min (${nodes.min}) is above max (${nodes.max}). Change one of them.` };
  }
  if (osVersion !== undefined && ![os].flat().includes('windows')) {
    return { path: ['osVersion'], message: 'osVersion is a Windows build. Add os: windows, or remove it.' };
  }
  for (const field of ['arch', 'os']) {
    const key = `kubernetes.io/${field}`;
    const message = `The label ${key} follows from the pool's "${field}". Remove it, and set that.`;
    const label = labels[key];
    if (label !== undefined && contradicts(pool, field, label)) return { path: ['labels', key], message };
    const index = requirements.findIndex((requirement) => requirement.key === key);
    if (index >= 0) return { path: ['requirements', index], message };
  }
  return undefined;
}

/** The first fault among a file's `own` pools that shows only once they are `merged` with the inherited ones. */
export function poolMistake(own: WrittenPool[], merged: WrittenPool[]): Mistake | undefined {
  const unseen = new Map(merged.map((pool) => [pool.name, pool]));
  for (const [index, { name }] of own.entries()) {
    const pool = unseen.get(name);
    if (!pool) return { path: [index, 'name'], message: `Two pools are named "${name}". Rename one.` };
    unseen.delete(name);
    const mistake = mistakeIn(pool, merged);
    if (mistake) return { ...mistake, path: [index, ...mistake.path] };
  }
  return undefined;
}
