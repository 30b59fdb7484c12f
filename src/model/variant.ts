import type { Mapping } from '../support/data.ts';

/** Values under which a chart shows what no declared scenario does. */
export interface ShownBy {
  /** Named as for --set. */
  scenario: string;
  values: Mapping;
  upgrade?: true;
}

/** A way to install a chart that exploring found. */
export interface Variant extends ShownBy {
  /** The declared scenario that `values` are laid over. */
  of: string;
  /** The texts among `values` that were made up. */
  placeholders: string[];
  /** By `violationId`: the smallest values that show it, or null if it is not this variant's to report. */
  findings?: Map<string, ShownBy | null>;
}
