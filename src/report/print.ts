import type { Coverage, Finding, Placement, Report } from '../model/api.ts';
import { formatGithub } from './annotations.ts';
import { jsonText, plainText } from './escape.ts';
import { formatJunit } from './junit.ts';
import { formatMarkdown } from './markdown.ts';
import { formatSarif } from './sarif.ts';
import { formatText, type TextOptions } from './text.ts';
import type { Outcome } from './types.ts';
import { placedMessage } from './wording.ts';

function publicFinding(finding: Finding): Finding {
  const { rule, level, profile, source, scenarios, values, upgrade } = finding;
  const { object, message, location, related, fix, fingerprint } = finding;
  return {
    rule,
    level,
    profile,
    source,
    scenarios,
    values,
    upgrade,
    object,
    message,
    location,
    related,
    fix: fix && { ...fix, edits: fix.edits.map(({ file, line, endLine, text }) => ({ file, line, endLine, text })) },
    fingerprint,
  };
}

function publicPlacement(placement: Placement): Placement {
  const { profile, source, scenario, object, part, pools, replicas, verdict, declaredImages } = placement;
  return { profile, source, scenario, object, part, pools, replicas, verdict, declaredImages };
}

function publicCoverage({ source, file, scenario, values, upgrade, placementValues }: Coverage): Coverage {
  return { source, file, scenario, values, upgrade, placementValues };
}

/** The outcome's public fields, and no others. */
export function toReport(outcome: Outcome): Report {
  const { version, profiles, images, failures, notes, changes, capacity, requires, summary } = outcome;
  const sources = outcome.sources.map(({ name, checked, gaps, upgrade, profiles: own }) => ({
    name,
    checked,
    gaps: gaps?.map(({ state, reason, object }) => ({ state, reason, object })),
    upgrade,
    profiles: own,
  }));
  const placements = outcome.placements.map(publicPlacement);
  const findings = outcome.findings.map(publicFinding);
  const ignored = outcome.ignored.map((finding) => ({ ...publicFinding(finding), reason: finding.reason }));
  const coverage = outcome.coverage.map(publicCoverage);
  return {
    version,
    profiles,
    sources,
    findings,
    placements,
    coverage,
    images,
    failures,
    notes,
    ignored,
    changes,
    capacity,
    requires,
    summary,
  };
}

export const FORMATS = ['text', 'json', 'sarif', 'markdown', 'junit', 'github'] as const;
export type Format = (typeof FORMATS)[number];

export function formatOutcome(outcome: Outcome, format: Format, options: TextOptions): string {
  switch (format) {
    case 'text':
      return formatText(outcome, options);
    case 'json':
      return jsonText(toReport(outcome));
    case 'sarif':
      return formatSarif(outcome);
    case 'markdown':
      return formatMarkdown(outcome, options);
    case 'junit':
      return formatJunit(outcome);
    case 'github':
      return formatGithub(outcome);
  }
}

/** What could not be checked, for standard error. Empty when everything was. */
export function formatFailures({ failures }: Pick<Outcome, 'failures'>): string {
  return failures.map((failure) => plainText(`error: ${placedMessage(failure).trimEnd()}\n`)).join('');
}
