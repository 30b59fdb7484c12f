import { pick } from 'es-toolkit';
import type { Finding, Report } from '../model/api.ts';
import { formatGithub } from './annotations.ts';
import { jsonText, plainText } from './escape.ts';
import { formatJunit } from './junit.ts';
import { formatMarkdown } from './markdown.ts';
import { formatSarif } from './sarif.ts';
import { formatText, type TextOptions } from './text.ts';
import type { Outcome } from './types.ts';
import { placedMessage } from './wording.ts';

function publicFinding(finding: Finding): Finding {
  const { fix, fingerprint } = finding;
  return {
    ...pick(finding, ['rule', 'level', 'profile', 'source', 'scenarios', 'values', 'upgrade']),
    ...pick(finding, ['object', 'message', 'location', 'related']),
    fix: fix && { ...fix, edits: fix.edits.map((edit) => pick(edit, ['file', 'line', 'endLine', 'text'])) },
    fingerprint,
  };
}

/** The outcome's public fields, and no others. */
export function toReport(outcome: Outcome): Report {
  return {
    ...pick(outcome, ['version', 'profiles']),
    sources: outcome.sources.map(({ name, checked, gaps, upgrade, profiles }) => {
      return { name, checked, gaps: gaps?.map((gap) => pick(gap, ['state', 'reason', 'object'])), upgrade, profiles };
    }),
    findings: outcome.findings.map(publicFinding),
    placements: outcome.placements.map((own) =>
      pick(own, ['profile', 'source', 'scenario', 'object', 'part', 'pools', 'replicas', 'verdict', 'declaredImages']),
    ),
    coverage: outcome.coverage.map((own) =>
      pick(own, ['source', 'file', 'scenario', 'values', 'upgrade', 'placementValues']),
    ),
    ...pick(outcome, ['images', 'failures', 'notes']),
    ignored: outcome.ignored.map((finding) => ({ ...publicFinding(finding), reason: finding.reason })),
    ...pick(outcome, ['changes', 'capacity', 'requires', 'summary']),
  };
}

export const FORMATS = ['text', 'json', 'sarif', 'markdown', 'junit', 'github'] as const;
export type Format = (typeof FORMATS)[number];

const FORMATTERS: Record<Format, (outcome: Outcome, options: TextOptions) => string> = {
  text: formatText,
  json: (outcome) => jsonText(toReport(outcome)),
  sarif: formatSarif,
  markdown: formatMarkdown,
  junit: formatJunit,
  github: formatGithub,
};

export const formatOutcome = (outcome: Outcome, format: Format, options: TextOptions) =>
  FORMATTERS[format](outcome, options);

/** What could not be checked, for standard error. Empty when everything was. */
export function formatFailures({ failures }: Pick<Outcome, 'failures'>): string {
  return failures.map((failure) => plainText(`error: ${placedMessage(failure).trimEnd()}\n`)).join('');
}
