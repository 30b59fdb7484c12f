import type { KeyPath } from '../support/data.ts';
import type { Detection, Rendering } from '../types.ts';
import type { PlacementField, Workload } from '../workload/types.ts';
import type { EditableDocument } from './patch/documents.ts';
import type { Change } from './yaml/changes.ts';

/** The fields that a fix may have to add to, and so must find a value for. */
export type KnobField = PlacementField | 'strategy';

/** A value that may reach a field. */
export interface Candidate {
  field: KnobField;
  /** Keys among the top chart's values. */
  path: KeyPath;
  /** True where the chart takes this value as a text of YAML. */
  asText: boolean;
}

/** A value that a render has shown to reach a field. */
export interface Knob extends Candidate {
  reaches: Set<Workload>;
  /** What those workloads lose once it is set, such as an inherited global. A list's items have an empty key. */
  displaces: [key: string, value: unknown][];
  /** Other values that have to be set for this one to be read. */
  gates?: Candidate[];
}

export interface Probed {
  knobs: Knob[];
  /** False if some candidate could not be tried, so that a missing knob proves nothing. */
  complete: boolean;
}

export type Probes = Map<Rendering, Probed>;

export interface FileChange {
  document: EditableDocument;
  change: Change;
}

/** A change to the user's files that is meant to clear a finding. */
export interface Patch {
  /** Equal for patches that make the same change. */
  id: string;
  description: string;
  changes: FileChange[];
  /** The constraints of a pod that it is meant to remove or replace. */
  releases: string[];
}

/** Why a patch cannot be made, or must not be. */
export interface Refusal {
  reason: string;
  /** True when the change itself, rather than the way to make it, is at fault: so is the advice to make it. */
  isHarmful?: boolean;
  /** The profile on which the change would bring the same object a new finding. */
  profile?: string;
}

/** A patch with the detections that it is meant to clear. */
export interface Proposal {
  patch: Patch;
  detections: Detection[];
}
