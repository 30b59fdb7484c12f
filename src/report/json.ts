import type { Finding, Placement, Report } from '../model/api.ts';
import type { Outcome } from './types.ts';

function publicFinding(finding: Finding): Finding {
  const { rule, level, profile, source, scenarios, object, message, location, related, fix, fingerprint } = finding;
  return { rule, level, profile, source, scenarios, object, message, location, related, fix, fingerprint };
}

function publicPlacement({ profile, source, scenario, object, part, pools, replicas, verdict }: Placement): Placement {
  return { profile, source, scenario, object, part, pools, replicas, verdict };
}

/** The outcome's public fields, and no others. */
export function toReport(outcome: Outcome): Report {
  const { version, profiles, sources, failures, notes, changes, summary } = outcome;
  const placements = outcome.placements.map(publicPlacement);
  const findings = outcome.findings.map(publicFinding);
  const ignored = outcome.ignored.map((finding) => ({ ...publicFinding(finding), reason: finding.reason }));
  return { version, profiles, sources, findings, placements, failures, notes, ignored, changes, summary };
}
