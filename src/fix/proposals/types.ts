import type { Diagnostic, RenderedRelease } from '../../model/analysis.ts';
import type { PlacementField, Workload } from '../../model/workload.ts';
import type { KeyPath } from '../../support/data.ts';
import type { Change } from '../../support/yaml/edit/changes.ts';
import type { EditableDocument } from './edits.ts';

/** The fields that a fix may have to add to, and so must find a value for. */
export type SettableField = PlacementField | 'strategy';

/** A value that may reach a field. */
export interface PlacementCandidate {
  field: SettableField;
  /** Keys among the top chart's values. */
  path: KeyPath;
  /** True where the chart takes this value as a text of YAML. */
  asText: boolean;
}

/** A value that a render has shown to reach a field. */
export interface PlacementValue extends PlacementCandidate {
  reaches: Set<Workload>;
  /** What those workloads lose once it is set, such as an inherited global. A list's items have an empty key. */
  displaces: [key: string, value: unknown][];
  /** Other values that have to be set for this one to be read. */
  enablingValues?: PlacementCandidate[];
}

export interface Probed {
  placementValues: PlacementValue[];
  /** False if some candidate could not be tried, so that a missing placement value proves nothing. */
  complete: boolean;
}

export type Probes = Map<RenderedRelease, Probed>;

export interface FileChange {
  document: EditableDocument;
  change: Change;
}

/** A change to the user's files that is meant to clear a finding. */
export interface FixProposal {
  /** Equal for proposals that make the same change. */
  id: string;
  description: string;
  changes: FileChange[];
  /** The constraints of a pod that it is meant to remove or replace. */
  removedConstraints: string[];
}

/** Why a proposal cannot be made, or must not be. */
export interface NoFixReason {
  reason: string;
  /** True when the change itself, rather than the way to make it, is at fault: so is the advice to make it. */
  isHarmful?: boolean;
  /** The profile on which the change would bring the same object a new finding. */
  profile?: string;
}

/** A proposal with the diagnostics that it is meant to clear. */
export interface FixGroup {
  proposal: FixProposal;
  diagnostics: Diagnostic[];
}
