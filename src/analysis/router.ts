// Rules only detect. Here, and nowhere else, a result gets its level, is ignored, or is dropped.
import { type Detected, isProblem, type Violation } from '../model/analysis.ts';
import { milder } from '../model/levels.ts';
import type { Profile } from '../model/profile.ts';
import { variantOf } from '../model/release.ts';
import type { Settings } from '../model/settings.ts';
import { isTestHook } from '../model/workload.ts';
import { groupBy } from '../support/data.ts';
import { samePath } from '../support/keys.ts';
import { isAskedFor, isCausedByPlaceholder, lacksField, violationId } from './explored.ts';
import { ignoreFor } from './policy/ignore.ts';
import { poolsRelatedTo } from './pool-lines.ts';
import { isAboutUnknown } from './facts/unknown.ts';

/** Gives nothing to drop the violation. */
type Step = (violation: Violation, settings: Settings) => Violation | undefined;

const ofTestHook: Step = (violation, { tests }) => {
  const { resource, level, message, details } = violation;
  if (!isTestHook(resource?.hook)) return violation;
  if (tests === 'skip') return undefined;
  const remark = message.includes('helm test') ? [] : ['Only `helm test` breaks.'];
  return { ...violation, level: milder(level, tests), details: [...details, ...remark] };
};

/** What only exploring finds is reported once, with the fewest values that show it, and no worse than the user allows. */
const ofExploring: Step = (violation, { explore }) => {
  const variant = variantOf(violation.rendering?.release);
  if (!variant?.findings || violation.evidence !== undefined) return violation;
  const smallest = variant.findings.get(violationId(violation));
  if (smallest === null || isCausedByPlaceholder(violation, variant)) return undefined;
  const shownBy = smallest ?? variant;
  const isNotice = violation.rule === 'image-unverified' || isAskedFor(violation, shownBy);
  return { ...violation, level: milder(violation.level, isNotice ? 'notice' : explore.level), shownBy };
};

/** A value that is encrypted, or that only the cluster knows, causes no finding and hides no other. */
const ofUnknownValues: Step = (violation) => {
  const { rendering, remedies, level, details, evidence } = violation;
  const controller = rendering?.release.controller;
  if (!controller || evidence !== undefined) return violation;
  if (isAboutUnknown(violation)) return undefined;
  const { unknownValues = [] } = controller;
  const mayBeMended = lacksField(violation) || !remedies.every((remedy) => 'path' in remedy);
  if (unknownValues.length === 0 || !mayBeMended) return violation;
  // What the pod lacks may be among those values.
  const doubt = `The values in ${unknownValues.join(' and ')} cannot be read here, and may mend this.`;
  return {
    ...violation,
    level: violation.isWorseThanBase ? level : milder(level, 'warning'),
    details: [...details, doubt],
  };
};

const STEPS = [ofTestHook, ofExploring, ofUnknownValues];

/** The level that the user gives a rule, if any. */
export const levelOf = (rule: string, profile: Profile, { levels }: Settings) => levels[rule] ?? profile.rules[rule];

function routeOne(result: Detected, profile: Profile, settings: Settings): Violation | undefined {
  const { level = 'error', traits = [] } = settings.rules.find(({ id }) => id === result.rule) ?? {};
  // Without a workload, what is worse is that something is no longer checked.
  const isLost = result.isWorseThanBase && !result.workload;
  const wanted = levelOf(result.rule, profile, settings) ?? (isLost ? 'error' : level);
  const details = isLost ? ['It was checked at the base.', ...result.details] : result.details;
  if (wanted === 'off') return undefined;
  const ignored = ignoreFor(result, profile, settings.ignores);
  const first: Violation = {
    ...result,
    details,
    related: [...(result.related ?? []), ...poolsRelatedTo(result, profile)],
    level: milder(wanted, result.level),
    traits,
    profile: profile.name,
    ignored,
  };
  return STEPS.reduce<Violation | undefined>((violation, step) => violation && step(violation, settings), first);
}

/** The violations that one evaluation's results come to. */
export function route(results: Detected[], profile: Profile, settings: Settings): Violation[] {
  const violations = results.flatMap((result) => routeOne(result, profile, settings) ?? []);
  // That no value places a pod matters only beside a problem that such a value would clear.
  const isAboutKnob = ({ rule }: Violation) => rule === 'no-placement-knob';
  const problems = groupBy(
    violations.filter((own) => isProblem(own) && !isAboutKnob(own)),
    ({ workload }) => workload,
  );
  const said = new Set<string>();
  return violations.flatMap((violation) => {
    if (!isAboutKnob(violation)) return violation;
    const cause = problems.get(violation.workload)?.find(({ path }) => samePath(path, violation.path));
    if (!cause || said.has(violationId(violation))) return [];
    said.add(violationId(violation));
    return { ...violation, shownBy: cause.shownBy };
  });
}
