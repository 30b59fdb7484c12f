import { memoize, uniq } from 'es-toolkit';
import { identityFinder } from '../../analysis/identity.ts';
import { type Analysis, isDeclared, type Placed, type Violation } from '../../model/analysis.ts';
import type { MatrixCell } from '../../model/api.ts';
import type { Rule } from '../../model/rule.ts';
import { isTestHook } from '../../model/workload.ts';
import { toneOf } from '../../model/verdicts.ts';
import { firstLine, shorten } from '../../report/wording.ts';
import { groupBy } from '../../support/data.ts';
import { listSome } from '../../support/words.ts';

const MOST_NAMED = 3;
const LONGEST_CAUSE = 200;

type About = Pick<Violation, 'rendering' | 'resource'>;
type Namer = (about: About) => string | undefined;

export const isError = ({ level, ignored }: Violation) => level === 'error' && !ignored;

/** A stored table must not go stale because a name holds a random word. */
function stableNamer({ source }: Analysis): Namer {
  const identify = memoize(identityFinder);
  return ({ rendering, resource }) => {
    if (!rendering || !resource) return undefined;
    const [kind, , name = ''] = identify(source)(rendering, resource).split('/');
    return `${kind} ${name.replaceAll('#', '*')}`;
  };
}

function sentence(what: string, subjects: (string | undefined)[]): string {
  const named = uniq(subjects).filter((subject) => subject !== undefined);
  return named.length > 0 ? `${what}: ${listSome(named, MOST_NAMED)}.` : `${what}.`;
}

/** One sentence for each rule; for a platform, which refuses many things under one rule, for each of them. */
function reasonsFor(violations: Violation[], rules: Rule[], nameOf: Namer, remark = ''): string[] {
  const whatOf = ({ rule, label, rejects }: Violation) => {
    const title = rules.find(({ id }) => id === rule)?.title || rule;
    const aside = remark || (rejects && label);
    return aside ? `${title} (${aside})` : title;
  };
  return [...groupBy(violations, whatOf)].map(([what, own]) =>
    sentence(
      what,
      own.map((violation) => violation.image ?? nameOf(violation)),
    ),
  );
}

function imageDoubts(placements: Placed[], { renderings }: Analysis): string[] {
  const running = placements.filter(({ verdict }) => verdict !== 'idle').map(({ workload }) => workload);
  // The pods of an upgrade have no verdicts.
  const ofUpgrades = renderings
    .flatMap((rendering) => (isDeclared(rendering) ? [] : rendering.resources))
    .flatMap(({ hook, workloads }) => (isTestHook(hook) ? [] : workloads));
  const images = [...running, ...ofUpgrades].flatMap((workload) => workload.images);
  return Object.entries({
    unverified: "An image's platforms are unknown",
    'not-found': 'An image was not found',
  }).flatMap(([status, what]) => {
    const references = images.filter((image) => image.status === status).map(({ reference }) => reference);
    return references.length > 0 ? sentence(what, references) : [];
  });
}

/** What keeps an analysis with no error from being a promise. Silencing a finding does not make the chart run. */
function doubtsOf(analysis: Analysis, rules: Rule[], nameOf: Namer): string[] {
  const isInstalled = ({ resource }: About) => !isTestHook(resource?.hook);
  const placements = analysis.placements.filter(isInstalled);
  const violations = analysis.violations.filter(isInstalled);
  const grave = violations.filter(
    ({ rule, level }) =>
      level !== 'notice' &&
      // The pod that an operator spawns has no verdict of its own.
      (rule === 'spawned-pod-mismatch' || rules.some(({ id, level: own }) => id === rule && own === 'error')),
  );
  const explained = new Set(grave.map(({ resource }) => resource?.rendered));
  const stuck = placements.filter(
    ({ verdict, resource }) => toneOf(verdict) === 'bad' && !explained.has(resource.rendered),
  );
  const [ignored, unproven] = [grave.filter((one) => one.ignored), grave.filter((one) => !one.ignored)];
  const gaps = analysis.checked.gaps.filter(({ isOptional }) => !isOptional);
  return [
    ...uniq(gaps.map(({ reason }) => `${shorten(reason, LONGEST_CAUSE).replace(/\.$/, '')}.`)),
    ...reasonsFor(unproven, rules, nameOf, 'only a warning here'),
    ...reasonsFor(ignored, rules, nameOf, 'ignored'),
    ...(stuck.length > 0 ? [sentence('A pod may not start', stuck.map(nameOf))] : []),
    ...imageDoubts(placements, analysis),
  ];
}

export function notRendered(message: string): Pick<MatrixCell, 'status' | 'reasons'> {
  return { status: 'unknown', reasons: [`It did not render: ${shorten(firstLine(message), LONGEST_CAUSE)}`] };
}

/** What an analysis on one profile comes to. */
export function statusOf(analysis: Analysis, rules: Rule[]): Pick<MatrixCell, 'status' | 'reasons'> {
  const [failure] = analysis.failures;
  if (failure) return notRendered(failure.message);
  const nameOf = stableNamer(analysis);
  const errors = analysis.violations.filter(isError);
  if (errors.length > 0) return { status: 'no', reasons: reasonsFor(errors, rules, nameOf) };
  const reasons = doubtsOf(analysis, rules, nameOf);
  return { status: reasons.length > 0 ? 'unknown' : 'works', reasons };
}
