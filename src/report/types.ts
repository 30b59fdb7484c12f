import type { Explained } from '../model/analysis.ts';
import type {
  Coverage,
  Edit,
  Finding,
  Fix,
  IgnoredFinding,
  Level,
  Matrix,
  MatrixCell,
  Report,
  SourceStatus,
} from '../model/api.ts';
import type { DetailedGap } from '../model/checked.ts';
import type { Rule } from '../model/rule.ts';

export interface ShownEdit extends Edit {
  /** The lines of a diff, each after its sign. */
  diff: string[];
}

export interface ShownFix extends Fix {
  edits: ShownEdit[];
}

/** A violation that has passed the gate. Outputs are made of these alone, and read no file. */
export interface Screened extends Explained {
  /** The line at its location. */
  readonly excerpt: string | undefined;
  readonly fix?: ShownFix;
}

/** One violation in one scenario; in none, if it is about the source as a whole or only exploring found it. */
export interface Occurrence {
  key: string;
  scenario?: string;
  level: Level;
}

/** A finding with what the formats and the comparison with a base need beyond the public fields. */
export interface DetailedFinding extends Finding {
  /** Findings of one rule and level with one cause are shown as one entry. */
  cause: string;
  excerpt?: string;
  fix?: ShownFix;
  /** A few words to print under the line. */
  label?: string;
  image?: string;
  /** The images of all that was merged into it. */
  images?: string[];
  /** The line of its message that says what to do. */
  advice?: string;
  /** The other workloads that it stands for. */
  alike?: string[];
  /** The user's reason, if they silenced it. */
  reason?: string;
  /** Its object's masked name, and what it was merged from, for comparing with a base. */
  identity?: string;
  occurrences: Occurrence[];
  /** The API server or the platform refuses its object. */
  rejects?: boolean;
}

export interface DetailedCoverage extends Coverage {
  /** Every pod in it was checked. */
  isWhole: boolean;
}

export interface DetailedSource extends SourceStatus {
  /** A gap is old if the base has it too. */
  gaps?: (DetailedGap & { isOld?: boolean })[];
}

/** A finished run, as the formats see it. */
export interface Outcome extends Report {
  findings: DetailedFinding[];
  coverage: DetailedCoverage[];
  sources: DetailedSource[];
  ignored: (DetailedFinding & IgnoredFinding)[];
  /** Those that the base has too. */
  preexisting: DetailedFinding[];
  /** What locations are relative to. */
  cwd: string;
  rules: Rule[];
  failOn: Level | 'never';
}

/** A cell with what the table needs beyond the public fields. */
export interface DetailedCell extends MatrixCell {
  /** The chart's name, else the source's. */
  title: string;
  /** The profile's name without a version. */
  platform: string;
  description?: string;
  /** What a cell that works takes for granted. */
  caveats?: string[];
}

export interface MatrixOutcome extends Pick<Matrix, 'failures' | 'notes'> {
  cells: DetailedCell[];
}
