import { isDeepStrictEqual } from 'node:util';
import type { Violation } from '../../model/analysis.ts';
import { pathOfField, PLACEMENT_FIELDS } from '../../model/placement-fields.ts';
import type { Remedy } from '../../model/rule.ts';
import { isEmpty, isMapping, type KeyPath, type Mapping, valueAt } from '../../support/data.ts';
import { startsWithKeys } from '../../support/keys.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';

/** The path and the parents, within a placement field, that would be empty without it; the outermost first. */
export function emptiedBy(path: KeyPath, violation: Violation): KeyPath[] {
  const { resource, workload } = violation;
  const parent = path.slice(0, -1);
  const isWithinField =
    workload && PLACEMENT_FIELDS.some((field) => startsWithKeys(parent, pathOfField(workload, field)));
  const siblings = valueAt(resource?.rendered.object, parent);
  return isWithinField && Object.keys(siblings ?? {}).length === 1 ? [...emptiedBy(parent, violation), path] : [path];
}

/** The path up to its first key that the object lacks; empty if it lacks none. */
export const missingPart = (path: KeyPath, object: unknown) =>
  path.slice(0, path.findIndex((_, end) => valueAt(object, path.slice(0, end + 1)) == null) + 1);

/** Sets keys of a mapping one by one, so that its other keys stay as they are written. */
export function setEntries(path: KeyPath, entries: Mapping, current: unknown): YamlChange[] {
  if (current != null && !isMapping(current)) return [{ op: 'set', path, value: entries }];
  return Object.entries(entries).map(([key, value]) => ({ op: 'set', path: [...path, key], value }));
}

/** The least that turns one value into another. */
function difference(path: KeyPath, before: unknown, after: unknown): YamlChange[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (isMapping(after) && (isMapping(before) || before === undefined) && !isEmpty(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key): YamlChange[] =>
      Object.hasOwn(after, key)
        ? difference([...path, key], before?.[key], after[key])
        : [{ op: 'delete', path: [...path, key] }],
    );
  }
  if (!Array.isArray(before) || !Array.isArray(after) || after.length < before.length)
    return [{ op: 'set', path, value: after }];
  const items = after.slice(before.length);
  const changed = before.flatMap((item, index) => difference([...path, index], item, after[index]));
  return items.length > 0 ? [...changed, { op: 'append', path, items }] : changed;
}

/** With their keys in the usual order, which the policies do not keep. */
export function tolerationsOf({ tolerations }: { tolerations: Mapping[] }): Mapping[] {
  const rank = (key: string) => ['key', 'operator', 'value', 'effect'].indexOf(key);
  return tolerations.map((item) => Object.fromEntries(Object.entries(item).sort(([a], [b]) => rank(a) - rank(b))));
}

/** A remedy as changes to the rendered object. */
export function objectChanges(remedy: Remedy, violation: Violation): YamlChange[] {
  const { resource, workload } = violation;
  if (remedy.action === 'set')
    return difference(remedy.path, valueAt(resource?.rendered.object, remedy.path), remedy.value);
  if (remedy.action === 'remove') return [{ op: 'delete', path: emptiedBy(remedy.path, violation)[0] ?? remedy.path }];
  if (!workload) return [];
  if (remedy.action === 'tolerate') {
    return [{ op: 'append', path: pathOfField(workload, 'tolerations'), items: tolerationsOf(remedy) }];
  }
  const path = pathOfField(workload, 'nodeSelector');
  return setEntries(path, remedy.labels, valueAt(resource?.rendered.object, path));
}
