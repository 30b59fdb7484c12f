// What a release, and the policies, are told of other releases.
import type { Mapping } from '../support/data.ts';
import type { ObjectReference } from './api.ts';
import type { PlacementResult, RuleResult } from './rule.ts';
import type { Workload } from './workload.ts';

export interface DisruptionBudget extends ObjectReference {
  spec: Mapping;
  /** Only the cluster knows the replicas of some workload of its release. */
  unknownReplicas?: boolean;
  /** Set where it is another release's: that one's name. */
  release?: string;
}

/** The rules that a release breaks by itself, so that the cluster need not say so again. */
export type Alone = 'overfull' | 'fragile';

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
export interface SharedQuota {
  namespace: string;
  /** As a message names it. */
  quota: string;
  resource: string;
  hard: number;
  held: number;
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

/** A cluster that a release is installed on. */
export interface Membership {
  /** As reports spell it. Releases are added up only if this is equal. */
  name: string;
  /** The run's paths leave out some of its releases. */
  isPartial: boolean;
}

interface Neighbour extends ObjectReference, Pick<Workload, 'part' | 'controller' | 'replicas' | 'path'> {
  labels: Record<string, string>;
  placement?: PlacementResult;
  partial?: boolean;
  unsure?: boolean;
}

/** What other releases have that bears on a release's disruption budgets. */
export interface Neighbours {
  workloads: Neighbour[];
  disruptionBudgets: DisruptionBudget[];
}

/** A result about the whole cluster, put on one object. */
export interface Blamed extends RuleResult {
  object: Pick<Workload, 'kind' | 'name' | 'namespace' | 'part'>;
}

/** What the cluster as a whole has to tell one source, by profile. It is then judged again. */
export type ClusterNews = Record<string, { results: Blamed[]; neighbours?: Neighbours }>;
