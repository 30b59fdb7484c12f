import { uniq } from 'es-toolkit';
import { dotted } from '../../support/keys.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import { Layout } from '../../support/yaml/edit/layout.ts';

export const NO_FIX = 'No fix is offered:';

/** The advice where one profile cannot take the change that another needs. */
export function partProfiles(needing: string, refusing: string): string {
  return `Give ${needing} and ${refusing} values of their own, and check each with its own.`;
}

export function describeChanges(changes: YamlChange[]): string {
  const layout = new Layout('');
  const phrases = changes.map((change) => {
    const path = dotted(change.path);
    if (change.op === 'delete') return `remove ${path}`;
    if (change.op === 'set') return `set ${path} to ${layout.inline(change.value)}`;
    return `add ${layout.inlineEntries(change.items).join(', ')} to ${path}`;
  });
  return uniq(phrases)
    .join(', and ')
    .replace(/^./, (first) => first.toUpperCase());
}
