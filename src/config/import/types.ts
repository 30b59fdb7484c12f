import type { WrittenPool } from '../profile/schema.ts';

export interface ImportedPool extends WrittenPool {
  /** Printed above the pool, as comments. */
  remarks?: string[];
}

/** What one input, or one part of it, says about the cluster. */
export interface Imported {
  pools: ImportedPool[];
  /** As the input spells them. */
  versions?: (string | undefined)[];
  /** Decides what the platform adds to pods. */
  cloud?: 'aks' | 'eks' | 'gke';
  /** A preset that describes the cluster. */
  preset?: string;
  /** Printed at the top, as comments. */
  remarks?: string[];
}
