// What policies are given. `npm run lint` checks the Rego against these types, so a rule can read only what is here.
import type { KeyPath, Mapping } from '../support/data.ts';
import type { Location, ObjectReference } from './api.ts';
import type { NOT_FOR_POLICIES, Profile } from './profile.ts';
import type { PlacementResult } from './rule.ts';
import type { Hook, Workload } from './workload.ts';

/** For `findings`. */
export interface ObjectInput {
  version: number;
  object: Mapping;
  namespace: string;
  hook?: Hook;
  workload?: Workload;
}

/** For `release_findings`. */
export interface ReleaseInput {
  version: number;
  workloads: WorkloadSummary[];
  objects: ObjectReference[];
}

/** For `source_findings`. */
export interface SourceInput {
  version: number;
  source: SourceFacts;
}

/** The rules are compiled together, so they are checked against the fields of all three. */
export interface PolicyInput extends ObjectInput, ReleaseInput, SourceInput {}

/** `data.profile`: the profile without what only Helm and error messages need. */
export type PolicyProfile = Omit<Profile, (typeof NOT_FOR_POLICIES)[number]>;

/** What the library's `placement.summary` passes on from a workload's own call. */
export interface PlacementSummary {
  claims?: { amounts: Record<string, number>; pools: string[] };
  affinities?: Mapping[];
  partial?: boolean;
}

export interface WorkloadSummary
  extends ObjectReference, Pick<Workload, 'part' | 'controller' | 'hook' | 'replicas' | 'path'>, PlacementSummary {
  labels: Record<string, string>;
  placement?: PlacementResult;
}

/** What was learnt of a source as a whole. One call may hold only some of it. */
export interface SourceFacts {
  kind?: string;
  name?: string;
  rendersWorkloads?: boolean;
  workloadTemplates?: WorkloadTemplate[];
  tables?: ArchTable[];
  placementValues?: GivenValue[];
}

export interface WorkloadTemplate {
  /** Its path in the chart. */
  template: string;
  /** Absolute. Absent in a packaged chart. */
  file?: string;
  line: number;
  /** The values that the conditions above it test, as dotted paths. */
  switches: string[];
}

/** A mapping whose keys are architectures. */
export interface ArchTable extends Partial<Location> {
  name: string;
  /** It has an entry such as `default`. */
  fallback: boolean;
  /** `dummy` is where an entry holds a placeholder. */
  entries: { key: string; os?: string; arch: string; dummy?: Partial<Location> }[];
}

/** A placement value from -f or --set. */
export interface GivenValue extends Partial<Location> {
  name: string;
  path: KeyPath;
  field: string;
  /** A template may read it, perhaps in a part that is turned off. */
  read: boolean;
  /** False only where a probe has shown that it reaches nothing. */
  rendered: boolean;
  /** The nearest values that the chart does read. */
  alternatives?: string[];
}
