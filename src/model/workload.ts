import type { KeyPath, Mapping } from '../support/data.ts';
import type { ObjectReference } from './api.ts';
import type { ImageAnswer } from './image.ts';
import type { RenderedObject } from './object.ts';
import type { Hook, ReleaseIndex } from './release-data.ts';

export interface ImageUse extends Partial<ImageAnswer> {
  /** As the pod spells it. */
  reference: string;
  container: string;
  /** Keys into the object. */
  path: KeyPath;
}

/** A pod that the workload creates later, or a sidecar that its pods are given. */
export interface SpawnedPod {
  /** With its article: "the Dapr sidecar". */
  name: string;
  /** In the workload's own pods; in a pod placed like them; in one placed by `spec`; or who knows where. */
  runs: 'sidecar' | 'alike' | 'apart' | 'unknown';
  spec?: Mapping;
  image: ImageUse;
  /** Where it runs is unknown: the flag or variable that names the image. */
  setting?: string;
  /** For a sidecar: the operator whose field holds its image. */
  namedBy?: { kind: string; name: string; path: KeyPath };
  /** It is cert-manager's HTTP-01 solver, which ACME Issuers place. */
  placedByIssuers?: boolean;
  advice?: string;
}

/** A file for one architecture that a container fetches. */
export interface ArchDownload extends ArchFile {
  container: string;
  /** Keys into the object, to the command, the variable or the script's mount. */
  path: KeyPath;
  /** The mounted script that fetches it. */
  script?: string;
}

/** How a Deployment is updated. A bound is a count, or a percentage such as `25%`. */
export interface Rollout {
  type: 'RollingUpdate' | 'Recreate';
  maxSurge: number | string;
  maxUnavailable: number | string;
  /** Keys into the object, to the strategy. */
  path: KeyPath;
}

export type PlacementField = 'nodeSelector' | 'tolerations' | 'affinity';

/** For each field, the values that reach it, as dotted paths. */
export type Knobs = Record<PlacementField, string[]>;

/** Policies see this as `input.workload`. */
export interface Workload extends ObjectReference {
  /** Which of its pod templates, where an object holds several. */
  part?: string;
  /** `replicated`: Deployment, StatefulSet and the like. `daemon`: one pod on each node. */
  controller: 'replicated' | 'daemon' | 'job' | 'pod';
  /** The pod's spec is as rendered, so its fields may have any type. */
  pod: { labels: Record<string, string>; annotations: Record<string, string>; spec: Mapping };
  /** Keys into the object, to the pod's spec. */
  path: KeyPath;
  /** Fields of the spec that a custom resource keeps somewhere other than under `path`. */
  fieldPaths: Record<string, KeyPath>;
  /** True in a custom resource whose operator completes the pod: containers need no image. */
  partial: boolean;
  /** A Job's parallelism, an autoscaler's minimum. Absent for a daemon. */
  replicas?: number;
  /** Its autoscaler may leave it without pods, and adds them when there is work. */
  onDemand?: boolean;
  rollout?: Rollout;
  hook?: Hook;
  images: ImageUse[];
  spawned: SpawnedPod[];
  downloads: ArchDownload[];
  /** Where probes ran. */
  knobs?: Knobs;
}

/** A rendered object with the workloads that it holds; most hold none. */
export interface Resource {
  rendered: RenderedObject;
  hook?: Hook;
  workloads: Workload[];
}

/** One render, normalised. */
export interface Inventory {
  resources: Resource[];
  /** What a chart's crds/ folders hold. Helm applies it before the release, and never upgrades or deletes it. */
  crds?: RenderedObject[];
  index: ReleaseIndex;
}

/** The config's additions to the tables of workload kinds and spawned pods. */
export interface WorkloadSettings {
  kinds: WorkloadKind[];
  spawned: SpawnedPodKind[];
}

/** A file for one architecture. */
export interface ArchFile {
  url: string;
  arch: string;
  /** The address without its architecture and versions: the same for every build of one file. */
  file: string;
}

/** Where a kind of object keeps its pods. Paths are keys joined by dots, with `[]` for every item of a list. */
export interface WorkloadKind {
  group: string;
  kind: string;
  podSpec: string;
  each?: string;
  part?: string;
  controller?: Workload['controller'];
  replicas?: string;
  partial?: boolean;
  images?: string[];
  fields?: Record<string, string>;
}

/** A pod or sidecar that an operator creates at run time. The config's schema describes each field. */
export interface SpawnedPodKind {
  name: string;
  flag?: string;
  env?: string;
  image?: string;
  operator?: string;
  nodeSelector?: Record<string, string>;
  tolerations?: Mapping[];
  affinity?: Mapping;
  inherits?: boolean;
  sidecarOf?: Record<string, string>;
  advice?: string;
}

/** Whether only `helm test` runs it. */
export function isTestHook(hook: Hook | undefined): boolean {
  return hook?.events.every((event) => event.startsWith('test')) ?? false;
}

/** Its own images, and those of the pods and sidecars that it creates. */
export const allImagesOf = ({ images, spawned }: Workload) => [...images, ...spawned.map(({ image }) => image)];
