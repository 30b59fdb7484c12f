import path from 'node:path';
import type { Ignore } from '../settings/types.ts';
import { valueAt } from '../support/data.ts';
import { matchesPattern } from '../support/words.ts';
import type { Detection } from '../types.ts';
import type { Member } from '../workload/types.ts';

export const IGNORE_ANNOTATION = 'arch-lint.io/ignore';
const REASON_ANNOTATION = 'arch-lint.io/ignore-reason';

/** An annotation's values on the object and on its pod templates. */
function annotated({ rendered, workloads }: Member, name: string): string[] {
  const values = [
    valueAt(rendered.object, ['metadata', 'annotations', name]),
    ...workloads.map(({ pod }) => pod.annotations[name]),
  ];
  return values.filter((value) => typeof value === 'string');
}

/** The rule ids that an object's annotation names. */
export function rulesIgnoredBy(member: Member): string[] {
  return annotated(member, IGNORE_ANNOTATION).flatMap((list) => list.split(/[\s,]+/).filter(Boolean));
}

function covers(entry: Ignore, { rule, profile, member, image }: Detection): boolean {
  const matches = (pattern: string | undefined, names: string[]) =>
    pattern === undefined || names.some((name) => matchesPattern(pattern, name));
  const object = member?.rendered.reference;
  return (
    (entry.rule ?? rule) === rule &&
    matches(entry.profile, [profile]) &&
    matches(entry.workload, object ? [object.name, `${object.kind}/${object.name}`] : []) &&
    matches(entry.image, image ? [image, image.replace(/@.*/, '').replace(/:[^/:]*$/, '')] : [])
  );
}

/** The entries that apply to one source, which they may name as reports do or from the config's folder. */
export function ignoresForSource(ignores: Ignore[], name: string): Ignore[] {
  return ignores.filter(
    ({ source, location }) =>
      source === undefined ||
      matchesPattern(source, name) ||
      matchesPattern(path.posix.join(path.posix.dirname(location.file), source), name),
  );
}

export function ignoreFor(detection: Detection, ignores: Ignore[]): Detection['ignored'] {
  const entries = ignores.filter((entry) => covers(entry, detection));
  if (entries[0]) return { reason: entries[0].reason, entries };
  const { member, rule } = detection;
  if (!member || !rulesIgnoredBy(member).some((pattern) => matchesPattern(pattern, rule))) return undefined;
  return { reason: annotated(member, REASON_ANNOTATION)[0] ?? `the ${IGNORE_ANNOTATION} annotation`, entries };
}
