// What policies are given. `npm run lint` checks the Rego against these types, so a rule can read only what is here.
import type { KeyPath, Mapping } from '../support/data.ts';
import type { HiddenKey } from '../support/yaml/invisible.ts';
import type { Location, ObjectReference } from './api.ts';
import type { ClusterFacts, DisruptionBudget } from './cluster-input.ts';
import type { ValidityInput } from './decoded.ts';
import type { NOT_FOR_POLICIES, Profile } from './profile.ts';
import type { Hook, Upgrade } from './release-data.ts';
import type { PlacementResult } from './rule.ts';
import type { Update, VersionedField } from './upgrade.ts';
import type { Workload } from './workload.ts';

/** For `findings`. */
export interface ObjectInput {
  version: number;
  object: Mapping;
  namespace: string;
  hook?: Hook;
  workload?: Workload;
  /** For custom policies: the object that it updates, in the previous version. */
  previous?: Mapping;
  /** For our own rules. */
  update?: Update;
  versioned?: VersionedField[];
  slips?: TextSlips;
}

/** What an object's text shows, and its value does not. */
export interface TextSlips {
  /** Those written above it with no `---` in between. */
  lostObjects: { kind: string; name: string }[];
  hiddenKeys: HiddenKey[];
}

/** For `release_findings`. */
export interface ReleaseInput {
  version: number;
  workloads: WorkloadSummary[];
  objects: ObjectReference[];
  charges: Charge[];
  disruptionBudgets?: DisruptionBudget[];
  /** The workloads of other releases that those may select. */
  neighbours?: Resident[];
  /** For custom policies: those of the previous version, if there is one. */
  previousObjects?: ObjectReference[];
  /** For our own rules. */
  removed?: RemovedObject[];
}

/** An object that holds data, and that only the previous version has. */
export interface RemovedObject {
  object: Mapping;
  /** The new object that takes its place. */
  renamed?: Mapping;
  /** That one is in another namespace, to which Flux has moved the release. */
  moved?: boolean;
  deleted: boolean;
  /** Flux uninstalls the whole release, and installs it anew. */
  reinstalled?: boolean;
}

/** What one object takes of one resource of a quota, as the library's `usage.charges` passes it on. In thousandths. */
export interface Charge {
  object: Pick<Workload, 'kind' | 'name' | 'namespace' | 'part'>;
  /** The quota, as a message names it. */
  quota: string;
  resource: string;
  hard: number;
  /** For as long as the release is installed. */
  held: number;
  /** Beside that, for a while: the pod of a hook or a job, or the first new pod of an update. */
  extra?: { amount: number; for: string; events: string[]; path: KeyPath };
  path: KeyPath;
}

/** For `source_findings`. */
export interface SourceInput {
  version: number;
  source: SourceFacts;
}

/** For `cluster_findings`. */
export interface ClusterInput {
  version: number;
  cluster: ClusterFacts;
}

/** The rules are compiled together, so they are checked against the fields of all four. */
export interface PolicyInput extends ObjectInput, ReleaseInput, SourceInput, ClusterInput, ValidityInput {}

/** `data.profile`: the profile without what only Helm and error messages need. */
export type PolicyProfile = Omit<Profile, (typeof NOT_FOR_POLICIES)[number]>;

export type { ReleaseData } from './release-data.ts';

/** What one pod of a long-running workload holds on its node. */
export interface Claims {
  amounts: Record<string, number>;
  /** Keys into the object, for the amounts that have a field. */
  paths: Record<string, KeyPath>;
  pools: string[];
  /** Set where it cannot reach every zone of those pools. */
  zones?: string[];
  /** It does not survive a loss even with the cluster to itself. */
  fragile?: boolean;
}

/** What the library's `placement.summary` passes on from a workload's own call. */
export interface PlacementSummary {
  claims?: Claims;
  /** In their place, where not all its replicas fit. */
  unmetClaims?: Claims;
  affinities?: Mapping[];
  antiAffinities?: Mapping[];
  /** In a release with hooks, for a long-running workload: the pools that its pods are in. */
  resident?: string[];
  /** For a hook whose pod runs while the release's own do: what it claims, and at which events. */
  guest?: { amounts: Record<string, number>; pools: string[]; events: string[] };
  /** The claims that only one node or pod can hold. `host` names the one node that the pod can reach, if so. */
  volumes?: { claims: { name: string; mode: string; path: KeyPath }[]; lasting: boolean; host?: string };
  partial?: boolean;
}

export interface WorkloadSummary
  extends ObjectReference, Pick<Workload, 'part' | 'controller' | 'hook' | 'replicas' | 'path'>, PlacementSummary {
  labels: Record<string, string>;
  placement?: PlacementResult;
}

/** A long-running workload. */
export interface Resident extends WorkloadSummary {
  /** Something that cannot be read here could change where it runs or what it takes. */
  unsure?: boolean;
}

/** What was learnt of a source as a whole. One call may hold only some of it. */
export interface SourceFacts {
  kind?: string;
  name?: string;
  rendersWorkloads?: boolean;
  /** The pods in its templates that no render shows. */
  workloadTemplates?: WorkloadTemplate[];
  /** Where no declared scenario installs a pod: those that exploring found. */
  dormantTemplates?: WorkloadTemplate[];
  brokenSwitches?: BrokenSwitchFact[];
  tables?: ArchTable[];
  /** Why a declared release, or a part of it, cannot be rendered here. */
  unchecked?: (Partial<Location> & { reason: string; advice?: string })[];
  /** In a chart's Chart.yaml and its values. */
  hiddenKeys?: (HiddenKey & Partial<Location>)[];
  /** Placement values, the chart's or the user's, that a render has shown to have no effect. */
  ignoredValues?: IgnoredValue[];
  brokenValues?: BrokenValue[];
  placementGaps?: PlacementGap[];
  stoppedValues?: StoppedValue[];
  handedImages?: HandedImage[];
  droppedValues?: DroppedValue[];
  reuseFailure?: ReuseFailure;
}

/** Why the templates do not render with the previous version's values.yaml. */
export interface ReuseFailure extends Partial<Location> {
  from: string;
  cause: string;
}

/** An image that a flag, a variable or a ConfigMap names, and that no rule has checked. */
export interface HandedImage {
  reference: string;
  /** The kind and name of what holds it. */
  object: string;
  setting: string;
  /** Keys into that object. */
  path: KeyPath;
  /** A convention found it, but its platforms could not be learnt. */
  wasSought?: boolean;
  evidence?: number;
}

export interface WorkloadTemplate {
  /** Its path in the chart. */
  template: string;
  /** Absolute. Absent in a packaged chart. */
  file?: string;
  line?: number;
  inSubchart: boolean;
  isTest: boolean;
  /** No value hides it: a `lookup` decides, so an install with these values may have it. */
  asksCluster: boolean;
  /** The values that hide it, as dotted paths; else the conditions that only a cluster decides. */
  switches: string[];
}

/** Switches of values.yaml with which the chart does not render, on the line where Helm stops. */
export interface BrokenSwitchFact extends Partial<Location> {
  /** As for --set. */
  switches: string[];
  /** Its path in the chart. */
  template: string;
  /** That template, and those whose pods or containers lie behind the switches. */
  hides: string[];
  cause: string;
  evidence: number;
}

/** A mapping whose keys are architectures. */
export interface ArchTable extends Partial<Location> {
  name: string;
  /** It has an entry such as `default`. */
  fallback: boolean;
  /** `dummy` is where an entry holds a placeholder. */
  entries: { key: string; os?: string; arch: string; dummy?: Partial<Location> }[];
}

/** A fact about a placement value, with the line that a finding of it sits on. */
interface ValueFact extends Partial<Location> {
  /** As a dotted path. */
  name: string;
  field: string;
  /** The object that it concerns, as in "Deployment web". */
  object?: string;
  evidence?: number;
}

export interface IgnoredValue extends ValueFact {
  why: 'unread' | 'only-tested' | 'dotted' | 'switch' | 'repeated';
  /** It comes from -f or --set, rather than from the chart. */
  isGiven?: boolean;
  /** The nearest values that the chart does read. */
  alternatives?: string[];
  /** The values that hide it. */
  switches?: string[];
  /** The key that is written twice. */
  repeated?: string;
}

/** A value of the chart's that goes wrong once it is set. */
export interface BrokenValue extends ValueFact {
  how: 'refused' | 'schema' | 'invalid' | 'stray' | 'incomplete' | 'repeated' | 'twice' | 'spoils';
  /** Helm's cause, the API server's objection, or the keys of the place or of the entry. */
  detail: string;
  /** Other values that have to be set as well. */
  beside: string[];
  template?: string;
}

/** A value that reached a pod in the previous version, and no longer does. */
export interface DroppedValue extends ValueFact {
  upgrade: Upgrade;
  /** Keys into the object. */
  path: KeyPath;
  /** The values that give it the field now. */
  instead: string[];
  /** The release gives it. */
  isGiven?: boolean;
}

/** A value of the user's that a subchart's pod does not take. */
export interface StoppedValue extends ValueFact {
  /** The subchart's own value for the field. */
  instead: string;
}

/** By controller: how many pods there are, how many take a value, and how many of those have another as well. */
export type PodCounts = Record<string, { all: number; taking: number; asFallback: number }>;

/** A pod that does not take some value which places other pods of its chart. */
export interface PlacementGap extends Omit<ValueFact, 'name'> {
  part?: string;
  controller: Workload['controller'];
  tolerations: unknown[];
  /** The keys of its nodeSelector. */
  selects: string[];
  /** Some value reaches its nodeSelector. */
  takesSelector: boolean;
  /** It has one pod, and no value gives it more. */
  isSingle: boolean;
  /** The values that it does take for the field. */
  takes: string[];
  /** Counts those that take the field from any value. */
  pods: PodCounts;
  /** Values that the others take. */
  examples: string[];
  /** `siblings` are the fields that the pod takes from values beside it. */
  missed: { name: string; breadth: string; pods: PodCounts; siblings: string[]; evidence: number }[];
}
