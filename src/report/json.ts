import type { Finding, Report } from '../api.ts';
import type { Outcome } from './types.ts';

function publicFinding(finding: Finding): Finding {
  const { rule, level, profile, source, scenarios, object, message, location, related, fix, fingerprint } = finding;
  return { rule, level, profile, source, scenarios, object, message, location, related, fix, fingerprint };
}

/** The outcome's public fields, and no others. */
export function toReport(outcome: Outcome): Report {
  const { version, profiles, sources, placements, failures, notes, changes, summary } = outcome;
  const findings = outcome.findings.map(publicFinding);
  const ignored = outcome.ignored.map((finding) => ({ ...publicFinding(finding), reason: finding.reason }));
  return { version, profiles, sources, findings, placements, failures, notes, ignored, changes, summary };
}
