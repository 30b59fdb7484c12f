import type { Level } from '../api.ts';
import { compareLevels } from '../policy/levels.ts';
import { sha256 } from '../support/cache.ts';
import { groupBy, unique } from '../support/data.ts';
import type { Assessment, Detection } from '../types.ts';
import type { Identify } from './identity.ts';
import type { DetailedFinding } from './types.ts';

const FINGERPRINT_LENGTH = 32;

/** One violation in one scenario; in none, if it is about the source as a whole. */
export interface Occurrence {
  key: string;
  scenario?: string;
  level: Level;
}

export interface MergedFinding extends DetailedFinding {
  /** The user's reason, if they silenced it. */
  reason?: string;
  /** Its object's masked name, and what it was merged from, for comparing with a base. */
  identity?: string;
  occurrences: Occurrence[];
}

function mergedMessage(detections: Detection[]): string {
  const lines = detections.flatMap(({ message, details, advice }) => [
    message,
    ...details,
    ...(advice ? [advice] : []),
  ]);
  // Lines are the message's structure, so a line break in a user's text must not start one.
  return unique(lines.map((line) => line.replace(/\s*[\r\n]\s*/g, ' ').trim())).join('\n');
}

/** Merges a source's detections into one finding for each rule, object, profile and location. */
export function mergeFindings({ source, renderings, detections }: Assessment, identify: Identify): MergedFinding[] {
  const identityOf = ({ rendering, member }: Detection) => rendering && member && identify(rendering, member);
  const subjectOf = (detection: Detection) => [detection.rule, detection.profile, source.name, identityOf(detection)];
  const keyOf = ({ workload, key }: Detection) => `${workload?.part ?? ''}:${key ?? ''}`;
  const groups = groupBy(detections, (detection) => {
    const { location, ignored, message } = detection;
    return JSON.stringify([
      subjectOf(detection),
      location,
      ignored?.reason,
      location?.line ?? detection.key ?? message,
    ]);
  });
  const allScenarios = unique(renderings.map(({ scenario }) => scenario.name));
  const taken = new Set<string>();

  return [...groups.values()].map((group) => {
    const [worst] = group.sort((a, b) => compareLevels(a.level, b.level));
    const { rule, level, profile, location, related = [], fix, label, image, rendering, member } = worst;
    const scenarios = unique(group.flatMap((each) => each.rendering?.scenario.name ?? allScenarios));
    const keys = unique(group.map(keyOf)).sort();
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
      object: member?.rendered.reference,
      message: mergedMessage([...here, ...elsewhere]),
      location,
      related,
      fix,
      fingerprint: sha256(seed).slice(0, FINGERPRINT_LENGTH),
      cause:
        worst.cause ?? JSON.stringify([source.name, location, location?.line ?? [member?.rendered.reference, keys]]),
      label,
      image,
      reason: worst.ignored?.reason,
      identity: identityOf(worst),
      occurrences: group.map((each) => ({
        key: keyOf(each),
        scenario: each.rendering?.scenario.name,
        level: each.level,
      })),
    };
  });
}
