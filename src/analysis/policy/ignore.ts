import path from 'node:path';
import type { Detected, Violation } from '../../model/analysis.ts';
import { baseNameOf, type Profile } from '../../model/profile.ts';
import type { Ignore } from '../../model/settings.ts';
import type { Resource } from '../../model/workload.ts';
import { valueAt } from '../../support/data.ts';
import { matchesPattern } from '../../support/words.ts';

export const IGNORE_ANNOTATION = 'arch-lint.io/ignore';
const REASON_ANNOTATION = 'arch-lint.io/ignore-reason';

/** An annotation's values on the object and on its pod templates. */
function annotated({ rendered, workloads }: Resource, name: string): string[] {
  const onObject = valueAt(rendered.object, ['metadata', 'annotations', name]);
  const values = [onObject, ...workloads.map(({ pod }) => pod.annotations[name])];
  return values.filter((value) => typeof value === 'string');
}

/** The rule ids that an object's annotation names. */
export function rulesIgnoredBy(resource: Resource): string[] {
  return annotated(resource, IGNORE_ANNOTATION).flatMap((list) => list.split(/[\s,]+/).filter(Boolean));
}

const matches = (pattern: string | undefined, names: string[]) =>
  pattern === undefined || names.some((name) => matchesPattern(pattern, name));

/** NAME also stands for NAME@VERSION. */
export function holdsOnProfile(entry: Ignore, profile: Profile): boolean {
  return matches(entry.profile, [profile.name, baseNameOf(profile)]);
}

function covers(entry: Ignore, { rule, rendering, resource, image }: Detected, profile: Profile): boolean {
  const object = resource?.rendered.reference;
  return (
    (entry.rule ?? rule) === rule &&
    holdsOnProfile(entry, profile) &&
    matches(entry.scenario, rendering ? [rendering.release.scenario] : []) &&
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

/** Why the user has silenced it, if they have. */
export function ignoreFor(violation: Detected, profile: Profile, ignores: Ignore[]): Violation['ignored'] {
  const entries = ignores.filter((entry) => covers(entry, violation, profile));
  if (entries[0]) return { reason: entries[0].reason, entries };
  const { resource, rule } = violation;
  if (!resource || !rulesIgnoredBy(resource).some((pattern) => matchesPattern(pattern, rule))) return undefined;
  return { reason: annotated(resource, REASON_ANNOTATION)[0] ?? `the ${IGNORE_ANNOTATION} annotation`, entries };
}
