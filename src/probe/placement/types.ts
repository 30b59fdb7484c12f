import type { RenderedRelease } from '../../model/analysis.ts';
import type { SettableField } from '../../model/placement-fields.ts';
import type { Workload } from '../../model/workload.ts';
import type { KeyPath } from '../../support/data.ts';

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
