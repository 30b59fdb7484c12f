// What policies see as `data.release`: look-up tables, so that no call has to search the release.
import type { KeyPath, Mapping } from '../support/data.ts';

export interface Hook {
  /** Such as pre-install or test. */
  events: string[];
  weight: number;
  /** Argo CD runs it: within one weight, by kind and not by name. */
  argo?: true;
}

/** When an object is created. */
export interface Timing {
  hook?: Hook;
  /** It is deleted once the other hooks of that event have run. */
  transient?: boolean;
  /** Argo CD applies it, in this sync wave. */
  wave?: number;
  /** An uninstall leaves it. */
  kept?: boolean;
  /** Another release of the cluster creates it, and is taken to be there first. */
  outside?: boolean;
}

type ByName<Entry> = Record<string, Entry>;
type ByNamespace<Entry> = Record<string, ByName<Entry>>;

/** One of an Issuer's HTTP-01 solvers. */
export interface AcmeSolver {
  name: string;
  spec: Mapping;
  advice: string;
  /** Keys into the Issuer. */
  path: KeyPath;
}

/** A registry, a repository or a whole image; or else a tag or a digest. */
export type ImagePiece = { name: string } | { tag: string };

/** The tables of the release's own objects. */
export interface ReleaseIndex {
  namespace: string;
  helm: boolean;
  /** It was rendered as `helm upgrade` would. */
  upgrade?: boolean;
  /** The images that a ci/ file names, each as the pieces that it must have. */
  ciImages: ImagePiece[][];
  /** By `KIND/NAMESPACE/NAME`. This and `hookPods` are absent without hooks. */
  timings?: ByName<Timing[]>;
  hookPods?: { hook: Hook; name: string }[];
  claims: ByNamespace<Mapping>;
  /** Null stands for the default class. */
  claimedClasses: unknown[];
  /** By their selector's `key=value` pairs, sorted and joined by commas. */
  services: ByNamespace<{ name: string; type: string; headless: boolean; ports: unknown[] }[]>;
  /** By `KIND/NAMESPACE/NAME`. */
  issuers: ByName<AcmeSolver[]>;
  /** By user or group. */
  sccGrants?: ByName<string[]>;
  daemonSets: { nodeSelector?: Mapping; affinity?: Mapping }[];
  /** By `APIVERSION/KIND/NAME`: the objects whose template asks for their beta API. */
  guardedApis?: ByName<boolean>;
}

/** The tables of what the release or its neighbours create for the whole cluster. */
export interface ClusterIndex {
  namespaces: ByName<{ labels: ByName<string> }>;
  priorityClasses: ByName<Timing>;
  runtimeClasses: ByName<Timing & { scheduling?: Mapping; overhead?: Mapping }>;
  storageClasses: ByName<Timing & { provisioner?: string; topologies: unknown[] }>;
  defaultStorageClass?: string;
  volumes: ByName<Mapping>;
  volumeClasses: ByName<boolean>;
  volumeDrivers: ByName<boolean>;
  /** Each one's spec, with its timing. */
  quotas: ByNamespace<Mapping>;
  limitRanges: ByNamespace<Mapping>;
}

/** What every rule about an upgrade is told of it. */
export interface Upgrade {
  /** The previous version, as reports spell it. */
  from: string;
  /** The chart's major version rises, and nobody deploys it here. */
  announced: boolean;
}

/** What an upgrade to the release involves. */
export interface UpgradeIndex {
  previous?: Upgrade;
  /** By `KIND/NAMESPACE/NAME`: what the previous version made, and nothing makes now. */
  noLongerMade: ByName<boolean>;
  /** Set where a controller applies the objects, rather than Helm. */
  sync?: { prunes?: boolean; force?: boolean; replace?: boolean };
}

export interface ReleaseData extends ReleaseIndex, ClusterIndex, UpgradeIndex {}
