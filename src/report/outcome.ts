import type { Rule } from '../policy/types.ts';
import type { Settings } from '../settings/types.ts';
import type { Discovery } from '../source/discover.ts';
import { sha256 } from '../support/cache.ts';
import type { Assessment } from '../types.ts';
import type { DetailedFinding, Outcome } from './types.ts';

export function assembleOutcome(
  assessments: Assessment[],
  discovery: Discovery,
  settings: Settings,
  rules: Rule[],
): Outcome {
  const findings = assessments.flatMap(({ source, detections }) =>
    detections.map((d): DetailedFinding => ({
      rule: d.rule,
      level: d.level,
      profile: d.profile,
      source: source.name,
      scenarios: [d.rendering?.scenario.name ?? 'default'],
      object: d.member?.rendered.reference,
      message: [d.message, ...d.details, ...(d.advice ? [d.advice] : [])].join('\n'),
      location: d.location,
      related: d.related ?? [],
      fix: d.fix,
      label: d.label,
      image: d.image,
      fingerprint: sha256(JSON.stringify([d.rule, d.profile, source.name, d.member?.rendered.reference, d.key])).slice(
        0,
        32,
      ),
      cause: d.cause ?? JSON.stringify([source.name, d.location, d.key]),
    })),
  );
  const failures = [...discovery.failures, ...assessments.flatMap((a) => a.failures)];
  const placements = assessments.flatMap((a) => a.placements);
  const count = (level: string) => findings.filter((finding) => finding.level === level).length;
  return {
    version: 1,
    profiles: settings.profiles.map(({ name }) => name),
    findings,
    placements,
    failures,
    ignored: [],
    cwd: settings.cwd,
    rules,
    sources: assessments.map((a) => ({ name: a.source.name, checked: a.failures.length === 0 })),
    notes: [...settings.notes, ...discovery.notes, ...assessments.flatMap((a) => a.notes)],
    summary: {
      errors: count('error'),
      warnings: count('warning'),
      notices: count('notice'),
      workloads: placements.length,
      images: 0,
      unverifiedImages: 0,
      preexisting: 0,
      exitCode: failures.length > 0 ? 2 : count('error') > 0 ? 1 : 0,
    },
  };
}
