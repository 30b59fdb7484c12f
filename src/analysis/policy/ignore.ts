import path from 'node:path';
import type { Diagnostic } from '../../model/analysis.ts';
import type { Ignore } from '../../model/settings.ts';
import type { Resource } from '../../model/workload.ts';
import { valueAt } from '../../support/data.ts';
import { matchesPattern } from '../../support/words.ts';

export const IGNORE_ANNOTATION = 'arch-lint.io/ignore';
const REASON_ANNOTATION = 'arch-lint.io/ignore-reason';

/** An annotation's values on the object and on its pod templates. */
function annotated({ rendered, workloads }: Resource, name: string): string[] {
  const values = [
    valueAt(rendered.object, ['metadata', 'annotations', name]),
    ...workloads.map(({ pod }) => pod.annotations[name]),
  ];
  return values.filter((value) => typeof value === 'string');
}

/** The rule ids that an object's annotation names. */
export function rulesIgnoredBy(resource: Resource): string[] {
  return annotated(resource, IGNORE_ANNOTATION).flatMap((list) => list.split(/[\s,]+/).filter(Boolean));
}

function covers(entry: Ignore, { rule, profile, resource, image }: Diagnostic): boolean {
  const matches = (pattern: string | undefined, names: string[]) =>
    pattern === undefined || names.some((name) => matchesPattern(pattern, name));
  const object = resource?.rendered.reference;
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

export function ignoreFor(diagnostic: Diagnostic, ignores: Ignore[]): Diagnostic['ignored'] {
  const entries = ignores.filter((entry) => covers(entry, diagnostic));
  if (entries[0]) return { reason: entries[0].reason, entries };
  const { resource, rule } = diagnostic;
  if (!resource || !rulesIgnoredBy(resource).some((pattern) => matchesPattern(pattern, rule))) return undefined;
  return { reason: annotated(resource, REASON_ANNOTATION)[0] ?? `the ${IGNORE_ANNOTATION} annotation`, entries };
}
