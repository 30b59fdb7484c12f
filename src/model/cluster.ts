// A GitOps cluster's releases, taken together.
import type { Mapping } from '../support/data.ts';
import type { ObjectReference } from './api.ts';
import type { Charge, WorkloadSummary } from './policy-input.ts';
import type { RuleResult } from './rule.ts';

/** A cluster that a release is installed on. */
export interface Membership {
  /** As reports spell it. Releases are added up only if this is equal. */
  name: string;
  /** The run's paths leave out some of its releases. */
  isPartial: boolean;
}

export interface DisruptionBudget extends ObjectReference {
  spec: Mapping;
  /** Only the cluster knows the replicas of some workload of its release. */
  unknownReplicas?: boolean;
  /** Set where it is another release's: that one's name. */
  release?: string;
}

/** The rules that a release breaks by itself, so that the cluster need not say so again. */
export type Alone = 'overfull' | 'fragile';

/** A long-running workload. */
export interface Resident extends WorkloadSummary {
  /** Something that cannot be read here could change where it runs or what it takes. */
  unsure?: boolean;
}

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

/** What other releases have that bears on a release's disruption budgets. */
export interface Neighbours {
  workloads: Resident[];
  disruptionBudgets: DisruptionBudget[];
}

/** A result about the whole cluster, put on one object. */
export interface Blamed extends RuleResult {
  object: Charge['object'];
}

/** What the cluster as a whole has to tell one source, by profile. It is then judged again. */
export type ClusterNews = Record<string, { results: Blamed[]; neighbours?: Neighbours }>;

/** The pods of any releases that ask the same of the same nodes. */
export interface Demand {
  /** For one pod, in thousandths. */
  amount: number;
  pods: number;
  daemon: boolean;
  pools: string[];
  zones?: string[];
  unsure?: boolean;
  alone?: Alone;
  /** It stands for the smaller pods, of which only the sum matters. */
  isRest?: boolean;
}

/** One resource of one quota that several releases use. In thousandths. */
export interface SharedQuota extends Pick<Charge, 'quota' | 'resource' | 'hard' | 'held'> {
  namespace: string;
  /** The part of `held` that rests on nothing unknown. */
  sure: number;
  /** Set where the call is about these pods, which run for a while. `own` is what their own release holds. */
  guests?: { title: string; amount: number; own: number; for: string; events: string[] }[];
}

/** One call is about one resource or one quota. Like pods come as one demand, as a call costs the square of its input. */
export interface ClusterFacts {
  name: string;
  resource?: string;
  demands?: Demand[];
  /** Further sets of pools to give the capacity of. */
  poolSets?: string[][];
  quota?: SharedQuota;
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
