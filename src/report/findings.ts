import { compareLevels } from '../policy/levels.ts';
import { sha256 } from '../support/cache.ts';
import { groupBy, unique } from '../support/data.ts';
import type { Assessment, Detection } from '../types.ts';
import type { Identify } from './identity.ts';
import type { DetailedFinding } from './types.ts';

const FINGERPRINT_LENGTH = 32;

/** A finding, with the user's reason if they silenced it. */
export type MergedFinding = DetailedFinding & { reason?: string };

function messageOf(detections: Detection[]): string {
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
  const subjectOf = ({ rule, profile, rendering, member }: Detection) => [
    rule,
    profile,
    source.name,
    rendering && member && identify(rendering, member),
  ];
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

    let identity = JSON.stringify([subjectOf(worst), keys]);
    while (taken.has(identity)) identity += scenarios[0] ?? '+';
    taken.add(identity);

    return {
      rule,
      level,
      profile,
      source: source.name,
      scenarios,
      object: member?.rendered.reference,
      message: messageOf([...here, ...elsewhere]),
      location,
      related,
      fix,
      fingerprint: sha256(identity).slice(0, FINGERPRINT_LENGTH),
      cause:
        worst.cause ?? JSON.stringify([source.name, location, location?.line ?? [member?.rendered.reference, keys]]),
      label,
      image,
      reason: worst.ignored?.reason,
    };
  });
}
