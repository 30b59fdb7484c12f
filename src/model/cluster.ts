// A GitOps cluster's releases, taken together.
import type { Alone, DisruptionBudget } from './cluster-input.ts';
import type { Charge, Resident } from './policy-input.ts';
import type { RuleResult } from './rule.ts';

/** What one render takes of the cluster on one profile. Plain JSON. */
export interface Footprint {
  profile: string;
  workloads: Resident[];
  charges: (Charge & { unsure?: boolean })[];
  disruptionBudgets: DisruptionBudget[];
  /** The least replicas that its autoscalers give to workloads of other releases, by `NAMESPACE/KIND/NAME`. */
  scalings: Record<string, { least: number; unsure?: boolean }>;
  /** The resources that it is short of by itself. */
  alone: Record<string, Alone>;
}

/** A footprint, with the name of its source. */
export interface Member extends Footprint {
  source: string;
}

/** An element of `cluster_findings`. */
export interface ClusterResult extends RuleResult {
  /** The demands or the guests that it is about, by index. */
  among: number[];
  pools: string[];
  /** By how much the nodes or the quota are short. */
  excess: { amount: number; pods: number };
}

/** In thousandths. */
export interface PoolSum {
  pools: string[];
  resource: string;
  requested: number;
  allocatable: number;
}
