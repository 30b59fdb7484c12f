import { uniq } from 'es-toolkit';
import { type Analysis, isDeclared, type Identify } from '../model/analysis.ts';
import { compareLevels } from '../model/levels.ts';
import { sha256 } from '../support/cache.ts';
import { groupBy } from '../support/data.ts';
import type { DetailedFinding, Screened } from './types.ts';

const FINGERPRINT_LENGTH = 32;

function sharedCause({ level, rule, cause }: Screened): string | undefined {
  return level === 'notice' && rule === 'needs-scale-up' ? '' : cause;
}

function mergedMessage(violations: Screened[]): string {
  const lines = violations.flatMap(({ message, details, advice }) => [message, ...details].concat(advice || []));
  // Lines are the message's structure, so a line break in a user's text must not start one.
  return uniq(lines.map((line) => line.replace(/\s*[\r\n]\s*/g, ' ').trim())).join('\n');
}

/** Merges a source's violations into one finding for each rule, object, profile and location. */
export function mergeFindings(
  { source, renderings, violations }: Analysis<Screened>,
  identify: Identify,
): DetailedFinding[] {
  const identityOf = ({ rendering, resource }: Screened) => rendering && resource && identify(rendering, resource);
  const subjectOf = (one: Screened) => [one.rule, one.profile, source.name, identityOf(one)];
  const keyOf = ({ workload, key }: Screened) => `${workload?.part ?? ''}:${key ?? ''}`;
  const groups = groupBy(violations, (violation) => {
    const { location, ignored, message } = violation;
    const spot = location?.line ?? violation.key ?? message;
    return JSON.stringify([subjectOf(violation), location, ignored?.reason, spot, !violation.shownBy]);
  });
  const allScenarios = uniq(renderings.filter(isDeclared).map(({ release }) => release.scenario));
  const scenarioOf = ({ shownBy, rendering }: Screened) => (shownBy ?? rendering?.release)?.scenario;
  const taken = new Set<string>();

  return [...groups.values()].map((group) => {
    const [worst] = group.sort((a, b) => compareLevels(a.level, b.level));
    const { rule, level, profile, location, related = [], fix, excerpt, label, image, rendering, resource } = worst;
    const scenarios = uniq(group.flatMap((each) => scenarioOf(each) ?? allScenarios));
    const keys = uniq(group.map(keyOf)).sort();
    // Other scenarios say the same in other words, unless they hold a violation that this one lacks.
    const here = group.filter((each) => each.rendering === rendering);
    const elsewhere = keys.flatMap((key) =>
      here.some((each) => keyOf(each) === key) ? [] : (group.find((each) => keyOf(each) === key) ?? []),
    );

    let seed = JSON.stringify([subjectOf(worst), keys]);
    while (taken.has(seed)) seed += scenarios[0] ?? '+';
    taken.add(seed);

    return {
      rule,
      level,
      profile,
      source: source.name,
      scenarios,
      values: worst.shownBy?.values,
      upgrade: worst.shownBy?.upgrade,
      object: resource?.rendered.reference,
      message: mergedMessage([...here, ...elsewhere]),
      location,
      related,
      fix,
      fingerprint: sha256(seed).slice(0, FINGERPRINT_LENGTH),
      // A rule may put any value into a cause or a key, and these are only ever compared.
      cause: sha256(
        sharedCause(worst) ??
          JSON.stringify([source.name, location, location?.line ?? [resource?.rendered.reference, keys]]),
      ),
      excerpt,
      label,
      image,
      // Only the message has passed the gate.
      images: uniq(group.flatMap((one) => (one.image ? (one.message.includes(one.image) ? one.image : '***') : []))),
      advice: worst.advice,
      rejects: group.some(({ rejects }) => rejects),
      reason: worst.ignored?.reason,
      identity: identityOf(worst),
      occurrences: group.map((one) => ({
        key: sha256(keyOf(one)),
        scenario: one.shownBy ? undefined : one.rendering?.release.scenario,
        level: one.level,
      })),
    };
  });
}
