import type { Mapping } from '../support/data.ts';
import { InputError, type Place, UncheckedError } from '../support/errors.ts';
import type { Files } from '../support/files.ts';
import type { Copies } from '../support/scratch.ts';
import { type YamlFile, YamlPlace } from '../support/yaml/place.ts';
import type { ChartTree, GivenValues, Values } from './chart.ts';
import type { ClusterNews, Membership } from './cluster-input.ts';
import type { RenderedObject } from './object.ts';
import { type Profile, profilesOf } from './profile.ts';
import type { Installation, Settings } from './settings.ts';
import type { Variant } from './variant.ts';

/** What Flux knows a Helm release by. When one of these changes, it uninstalls the release and installs it anew. */
export interface HelmInstall {
  /** The HelmRelease, and the release's name and namespaces. */
  target: string[];
  chart: string;
  /** Then a new chart alone is no reason to uninstall. */
  upgradesFromAnyChart: boolean;
  /** It stays installed when its declaration is removed. */
  lingers: boolean;
}

/** Why an object is up for deletion: it has left its release, or the whole release goes. */
export type Deletion = 'prune' | 'uninstall';

/** What Flux, Argo CD or the like does to a release beside rendering it. */
export interface Controller {
  /** Post-renderers, variables, and hooks that are never run. */
  finish?: (
    objects: RenderedObject[],
    target: RenderTarget,
    context: RenderContext,
  ) => RenderedObject[] | Promise<RenderedObject[]>;
  /** What it tells Helm about a cluster. */
  tells?: (target: RenderTarget) => RenderTarget;
  /** It runs `helm template`, so `lookup` finds nothing on the cluster either. */
  hasNoLookup?: boolean;
  /** Set where Helm does not install the objects itself: how the controller applies a change. */
  sync?: { prunes?: boolean; force?: boolean; replace?: boolean };
  /** Whether it leaves the object on the cluster. Where this is absent, Helm's own mark decides. */
  spares?: (object: Mapping, deletion: Deletion) => boolean;
  install?: HelmInstall;
  /** The Secrets and the like whose values cannot be read here. */
  unknownValues?: string[];
  /** Words a failed render for whoever wrote the declaration. */
  explain?: (error: InputError) => InputError;
  /** The declaration, as reports spell it. */
  location: () => Place | undefined;
}

/** The kustomization that a controller builds in place of a folder's own. */
export interface Overlay {
  kustomization: Mapping;
  /** It has nothing to do with the folder's own. */
  alone?: boolean;
  /** Where its patches and images are written. */
  writers: () => YamlPlace[];
  location: () => Place | undefined;
}

interface AnyRelease {
  controller?: Controller;
  /** Its objects, if finding the releases has rendered them already. */
  objects?: RenderedObject[];
  /** Tells it from the other releases of its source. */
  scenario: string;
  namespace: string;
  /** A failure to render is only a note. */
  optional?: boolean;
  /** See `profilesOf`. */
  profiles?: string[];
}

/** Made by `chartRelease`, or from another by `withValues`. */
export interface ChartRelease extends AnyRelease {
  kind: 'chart';
  chart: ChartTree;
  /** The release's name. */
  name: string;
  /** Lowest first, as for helm -f. */
  given: GivenValues[];
  set: string[];
  setString: string[];
  /** Each replaces that of the top chart. */
  version?: string;
  appVersion?: string;
  /** What its declaration tells Helm about the cluster, over what the profile does. */
  target?: Partial<RenderTarget>;
  skipsSchemas?: boolean;
  /** Its crds/ folders are not applied. */
  skipsCrds?: boolean;
  /** Rendered as `helm upgrade` would. */
  upgrade?: boolean;
  /** Set where exploring found it. */
  variant?: Variant;
  /** The chart's defaults and all of the above. Parsed on first use, which a clean run is spared. */
  values: () => Values;
}

export interface KustomizationRelease extends AnyRelease {
  kind: 'kustomization';
  folder: string;
  files: Files;
  overlay?: Overlay;
  /** Renders its `helmCharts`, by the kustomization file that lists them. Each is a release of its own too. */
  inflate?: (target: RenderTarget, context: RenderContext) => Promise<Map<string, RenderedObject[]>>;
}

export interface ManifestRelease extends AnyRelease {
  kind: 'manifest';
  /** It has no path if it is standard input. */
  file: YamlFile;
  /** The further files of a folder that is applied as a whole. */
  others?: YamlFile[];
  /** Where it has a disruption budget: the autoscalers in the other files of its folder. */
  autoscalers?: RenderedObject[];
  /** It stands for a chart at another git revision, so its objects depend on the cluster. */
  hidesChart?: boolean;
}

/** One way to install something: all that a render needs, but for the cluster. */
export type Release = ChartRelease | KustomizationRelease | ManifestRelease;

/** What Helm is told about the cluster. Profiles that agree on it share a render. */
export interface RenderTarget {
  kubeVersion: string;
  apiVersions: string[];
}

/** What a render needs beside the release. */
export interface RenderContext {
  settings: Pick<Settings, 'cwd' | 'limits' | 'offline' | 'cache'>;
  copies: Copies;
  /** What Helm has printed so far, parsed, by its text. Most of a chart comes out the same in every render. */
  documents?: Map<string, unknown>;
  /** Helm's results so far, so that it is never asked the same twice. */
  renders?: Map<string, Promise<{ ok: boolean; stdout: Buffer; stderr: string }>>;
}

/** One way to install a source, as the config, the ci/ folder and the options describe it. */
export interface Scenario extends Installation {
  name: string;
  namespace: string;
  releaseName: string;
  /** A file of the chart's ci/ folder. It lies below `valueFiles`. */
  ciFile?: string;
  /** Bare defaults beside ci/ scenarios: a failure to render is only a note. */
  optional: boolean;
}

export type Parts = Pick<OpenSource, 'releases' | 'unchecked'>;

export interface DeclaredRelease {
  /** Equal only where one release is found twice. */
  id: string;
  /** Those of its cluster, where the config or its destination says so. See `profilesOf`. */
  profiles?: string[];
  /** The folder of its cluster's entry point. Absolute. */
  cluster: string;
  /** Several, where the scenarios of a chart declare it alike. */
  memberOf: Membership[];
  /** The releases that deploy it, or its helmfile, as `KIND/NAMESPACE/NAME`. */
  declarers: string[];
  open: (files: Files) => Promise<Parts>;
  /** What the cluster's other releases create for all, such as classes and quotas. */
  neighbours: () => Promise<RenderedObject[]>;
}

/** Something to check, before any of it has been read. */
export interface Source {
  /** `chart`, `kustomization`, `manifest`, `arch-table`, or a `release` that a GitOps repository declares. */
  kind: string;
  /** As reports spell it. */
  name: string;
  /** Absolute; or `-`, or the address of a chart. */
  path: string;
  /** Nothing that the source points at is read outside this folder. */
  root: string;
  scenarios: Scenario[];
  /** Set where a GitOps repository declares it. `path` is then the file or folder in which it was found. */
  declared?: DeclaredRelease;
  /** Set when it is checked again, after its cluster was judged as a whole. */
  news?: ClusterNews;
  /** What exploring found. Each is a further release. */
  variants?: Variant[];
}

/** A source that is ready to render. To try a change, open it again on `files.with(edits)`. */
export interface OpenSource extends Source {
  files: Files;
  releases: Release[];
  /** Its parts that cannot be rendered here. */
  unchecked?: UncheckedError[];
}

/** The chart that the source's releases install, if they install one. */
export function chartOf({ releases }: Pick<OpenSource, 'releases'>): ChartTree | undefined {
  return releases.find((release) => release.kind === 'chart')?.chart;
}

/** The profiles of the run that any of a source's scenarios is checked on. */
export function profilesOfSource({ scenarios }: Source, settings: Settings): Profile[] {
  const used = new Set((scenarios.length > 0 ? scenarios : [{}]).flatMap((one) => profilesOf(one, settings)));
  return settings.profiles.filter((profile) => used.has(profile));
}

/** Whether what Helm is told about the cluster bears on its objects. */
export const dependsOnTarget = (release: Release) =>
  release.kind === 'chart' || (release.kind === 'manifest' && release.hidesChart === true);

/** Argo CD and Kustomize only have Helm print the objects. */
export const isInstalledByHelm = (release: Release) => release.kind === 'chart' && !release.controller?.sync;

/** Nothing for a release that the user declared. */
export function variantOf(release: Release | undefined): Variant | undefined {
  return release?.kind === 'chart' ? release.variant : undefined;
}

export const DEFAULT_KUBE_VERSION = '1.36.0';

/** A cluster's version has a patch number, and templates see its suffix too. */
export function targetOf({ kubernetesVersion, kubernetesVersionSuffix = '', apiVersions }: Profile): RenderTarget {
  const version = (kubernetesVersion ?? DEFAULT_KUBE_VERSION).replace(/^\d+\.\d+$/, '$&.0');
  return { kubeVersion: version + kubernetesVersionSuffix, apiVersions };
}
