import type { Mapping } from '../support/data.ts';
import type { Level, Location } from './api.ts';
import type { Platform } from './image.ts';

export interface Taint {
  key: string;
  value: string;
  effect: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
}

/** What a label may be on a node that is made for the pod. `Exists`: whichever value the pod asks for. */
export interface Requirement {
  key: string;
  operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist' | 'Gt' | 'Lt' | 'Gte' | 'Lte';
  values: string[];
}

export interface HostPort {
  port: number;
  protocol: string;
}

export interface Pool {
  name: string;
  /** A node of this pool may be any of these. */
  platforms: Platform[];
  /** Absent: there are some, and the count is unchecked. No max: no ceiling. */
  nodes?: { min: number; max?: number };
  zones: string[];
  /** As declared. Policies add arch, os, hostname and zone. */
  labels: Record<string, string>;
  requirements: Requirement[];
  otherLabels: 'none' | 'any';
  taints: Taint[];
  /** Quantities, as text. */
  allocatable?: Record<string, string>;
  hostPortsInUse?: HostPort[];
  reserved: boolean;
  daemonSets: boolean;
  /** Only pods whose selector or required affinity names this label, or one of these, are given these nodes. */
  onlyForPodsSelecting?: string | string[];
}

/** The lines that decide each aspect of a pool. */
export type PoolLines = Record<'arch' | 'taints' | 'labels' | 'nodes', Location>;

/** What the platform adds to a pod. */
interface Mutation {
  tolerations: { whenSelecting: Record<string, string>; tolerate: Taint }[];
  extendedResourceTolerations: boolean;
  requests: {
    kinds?: string[];
    whenSelecting?: Record<string, string | string[]>;
    withAntiAffinity?: boolean;
    default?: Record<string, string>;
    minimum?: Record<string, string>;
    lowerToLimit?: string[];
    limitFromDefault?: string[];
    limitFromRequest?: string[];
    sumForInitContainers?: string[];
  }[];
}

/** A profile with `extends` applied and defaults filled in. Policies see it as `data.profile`. */
export interface Profile {
  name: string;
  description?: string;
  /** Where `name` is NAME@VERSION: NAME. */
  baseName?: string;
  /** It is in the run only for the sources and scenarios that name it. */
  onlyWhereNamed?: boolean;
  /** Such as 1.34 or 1.34.2. */
  kubernetesVersion?: string;
  /** What the vendor appends to it, such as -eks-4f2d1a. */
  kubernetesVersionSuffix?: string;
  apiVersions: string[];
  /** `none`: the cluster serves only those, and what its releases define. */
  otherApis?: 'none' | 'any';
  /** Absent: Kubernetes' default range. */
  nodePorts?: { min: number; max: number };
  /** The managed service. Absent: it may be any. */
  provider?: 'aks' | 'eks' | 'gke' | 'other';
  /** How Argo CD knows the cluster. */
  argo?: { name?: string; server?: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  pools: Pool[];
  /** What fits must still fit after the worst loss of each of these. */
  survive?: ('node' | 'zone')[];
  priorityClasses?: string[];
  runtimeClasses?: string[];
  storageClasses?: string[];
  /** For each class of which they are known, the modes that it offers for a file system. */
  storageAccessModes?: Record<string, string[]>;
  /** For each class of which it is known, its provisioner. */
  storageProvisioners?: Record<string, string>;
  /** The provisioners that a StorageClass can use. */
  volumeDrivers?: string[];
  /** `false`: the cluster has none. Absent: unchecked, unless `storageClasses` is empty. */
  defaultStorageClass?: string | false;
  /** As written, since policies know the defaults of a refusal; but `resourceQuota` and `limitRange` are lists. */
  admission: Mapping;
  mutation: Mutation;
  rules: Record<string, Level | 'off'>;
  /** Where a user's file names each of `rules`, for the error if there is no such rule. */
  ruleLocations?: Record<string, Location>;
  /** For the pools that come from a file which `profile import` reads. */
  poolLines?: Record<string, PoolLines>;
  /** The user's files that it was read from, as reports spell them. */
  files?: string[];
}

export function baseNameOf({ name, baseName }: Profile): string {
  return baseName ?? name;
}

export const hasCapacity = ({ pools }: Profile) => pools.some(({ allocatable, nodes }) => allocatable && nodes?.max);

/** The profiles of the run that a scenario or a release is checked on. */
export function profilesOf({ profiles: named }: { profiles?: string[] }, { profiles }: { profiles: Profile[] }) {
  return profiles.filter((profile) => (named ? named.includes(baseNameOf(profile)) : !profile.onlyWhereNamed));
}

/** The fields of a profile that are there for Helm, for messages and for choosing sources. Policies do not see them. */
export const NOT_FOR_POLICIES = [
  'apiVersions',
  'argo',
  'ruleLocations',
  'poolLines',
  'files',
  'description',
  'baseName',
  'onlyWhereNamed',
] as const;
