import path from 'node:path';
import type { Violation } from '../../model/analysis.ts';
import { milder } from '../../model/levels.ts';
import { baseNameOf, type Profile } from '../../model/profile.ts';
import type { RuleResult } from '../../model/rule.ts';
import type { Ignore, Settings } from '../../model/settings.ts';
import { isTestHook, type Resource } from '../../model/workload.ts';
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

function covers(entry: Ignore, { rule, rendering, resource, image }: Violation, profile: Profile): boolean {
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

function ignoreFor(violation: Violation, profile: Profile, ignores: Ignore[]): Violation['ignored'] {
  const entries = ignores.filter((entry) => covers(entry, violation, profile));
  if (entries[0]) return { reason: entries[0].reason, entries };
  const { resource, rule } = violation;
  if (!resource || !rulesIgnoredBy(resource).some((pattern) => matchesPattern(pattern, rule))) return undefined;
  return { reason: annotated(resource, REASON_ANNOTATION)[0] ?? `the ${IGNORE_ANNOTATION} annotation`, entries };
}

export type Setting = Pick<Violation, 'rendering' | 'resource' | 'workload'>;

/** Gives a violation the level that the user wants for it; nothing, if they turned it off. */
export function applyLevelAndIgnores(
  result: RuleResult,
  setting: Setting,
  profile: Profile,
  settings: Settings,
): Violation | undefined {
  const { rule } = result;
  const { level = 'error', traits = [] } = settings.rules.find(({ id }) => id === rule) ?? {};
  const wanted = settings.levels[rule] ?? profile.rules[rule] ?? level;
  if (wanted === 'off') return undefined;
  const capped = milder(wanted, result.level);
  const violation: Violation = { ...result, ...setting, level: capped, traits, profile: profile.name };

  if (isTestHook(setting.resource?.hook)) {
    if (settings.tests === 'skip') return undefined;
    violation.level = milder(violation.level, settings.tests);
    if (!violation.message.includes('helm test'))
      violation.details = [...violation.details, 'Only `helm test` breaks.'];
  }
  return { ...violation, ignored: ignoreFor(violation, profile, settings.ignores) };
}
