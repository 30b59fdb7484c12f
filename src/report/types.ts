import type { Finding, Level, Report } from '../model/api.ts';
import type { Rule } from '../model/rule.ts';

/** A finding with what the formats need beyond the public fields. */
export interface DetailedFinding extends Finding {
  /** Findings of one rule and level with one cause are shown as one entry. */
  cause: string;
  /** A few words to print under the line. */
  label?: string;
  image?: string;
}

/** A finished run, as the formats see it. */
export interface Outcome extends Report {
  findings: DetailedFinding[];
  /** What locations are relative to. */
  cwd: string;
  rules: Rule[];
  failOn: Level | 'never';
}
