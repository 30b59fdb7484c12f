import type { KeyPath, NonEmpty } from '../support/data.ts';
import { type Place, UncheckedError } from '../support/errors.ts';
import type { Coverage, Failure, Fix, Level, Location, Note, RequiredApis } from './api.ts';
import type { ChartFile } from './chart.ts';
import type { Checked, Earlier } from './checked.ts';
import type { Footprint } from './cluster.ts';
import type { ClusterNews } from './cluster-input.ts';
import type { RenderedObject } from './object.ts';
import type { AuditedField } from './placement-fields.ts';
import type { SourceFacts, WorkloadTemplate } from './policy-input.ts';
import type { Profile } from './profile.ts';
import { type ChartRelease, type OpenSource, type Release, type RenderTarget, variantOf } from './release.ts';
import type { PlacementResult, RuleResult, RuleTrait } from './rule.ts';
import type { Ignore } from './settings.ts';
import type { History, PreviousVersion } from './upgrade.ts';
import type { ShownBy } from './variant.ts';
import type { Inventory, Knobs, Resource, Workload } from './workload.ts';

/** One release, rendered once for the profiles that tell Helm the same. */
export interface RenderedRelease extends Inventory, History {
  release: Release;
  target: RenderTarget;
  profiles: NonEmpty<Profile>;
}

export const objectsOf = ({ resources }: RenderedRelease) => resources.map(({ rendered }) => rendered);

export function workloadsIn(renderings: RenderedRelease[]): Workload[] {
  return renderings.flatMap(({ resources }) => resources.flatMap(({ workloads }) => workloads));
}

export type RenderedChart = RenderedRelease & { release: ChartRelease };

export function isRenderedChart(rendering: RenderedRelease | undefined): rendering is RenderedChart {
  return rendering?.release.kind === 'chart';
}

/** A rule's result with what it is about, before the user's settings have had their say. */
export interface Detected extends RuleResult {
  /** Absent when it is about the source as a whole. */
  rendering?: RenderedRelease;
  resource?: Resource;
  workload?: Workload;
  /** Set where no declared scenario has it. */
  shownBy?: ShownBy;
  audited?: Audited;
  /** At the base, what it is about was checked, or had a better verdict. */
  isWorseThanBase?: boolean;
}

/** A rule's result on one profile in one scenario. */
export interface Violation extends Readonly<Detected> {
  readonly level: Level;
  /** Its rule's. */
  readonly traits: RuleTrait[];
  readonly profile: string;
  /** Set when the user silenced it: by an entry of the config, or by the object's annotation. */
  readonly ignored?: { reason: string; entries: Ignore[] };
}

/** A violation with the line to edit, and with its fix once one has been verified. */
export interface Explained extends Violation {
  readonly location?: Location;
  readonly origin?: FieldOrigin;
  readonly fix?: Fix;
}

/** What a fix needs to know of a fault that the audit of placement values found. */
export interface Audited {
  field: AuditedField;
  /** `broken`: the template prints the value wrongly. `missed`: it does not print it. */
  fault: 'broken' | 'missed';
  /** Absent where the pod needs a new value. */
  valuePath?: KeyPath;
  /** The values that give other pods the field. */
  others: KeyPath[];
  /** The release that shows it, and the template as Helm names it. */
  release: ChartRelease;
  template?: string;
}

/** Where one workload can run on one profile in one scenario. */
export interface Placed extends PlacementResult {
  profile: string;
  rendering: RenderedRelease;
  resource: Resource;
  workload: Workload;
}

/** A template file that holds a pod. */
export interface PodTemplate {
  file: ChartFile;
  /** As Helm names it: once for each alias of its chart. */
  templates: string[];
  /** The first that shows a pod of it. */
  rendering?: RenderedChart;
  /** Its pods that no render shows. */
  hidden: WorkloadTemplate[];
  placementValues?: Coverage['placementValues'];
}

/** What lies behind a fact about a source, and goes with the finding that a rule makes of it. */
export type Evidence = Pick<Detected, 'rendering' | 'resource' | 'shownBy' | 'related' | 'audited'>;

/** A source with its renders. */
export interface Rendered {
  source: OpenSource;
  renderings: RenderedRelease[];
  unchecked: UncheckedError[];
  failures: Failure[];
  notes: Note[];
}

/** All that is known of a source before the rules have seen it. */
export interface Collected extends Rendered {
  podTemplates: PodTemplate[];
  /** Our own rules see these as `input.source`. */
  facts: SourceFacts;
  /** By the numbers that those facts carry. */
  evidence: Evidence[];
  /** For each object, the fields of its pods that Helm's `lookup` may change on the cluster. */
  lookups: Map<Resource, string[]>;
  /** For the pods whose values were probed. */
  knobs: Map<RenderedRelease, Map<Workload, Knobs>>;
}

/** What a source is judged beside. */
export interface Surroundings {
  /** What the cluster's other releases create for all, such as classes and quotas. */
  shared: RenderedObject[];
  base?: Earlier;
  cluster?: ClusterNews;
  /** The version that it is upgraded from. */
  previous?: PreviousVersion;
}

export interface Judgement<Own = Violation> {
  violations: Own[];
  checked: Checked;
  /** These two are of the declared scenarios. */
  placements: Placed[];
  footprints: Footprint[];
  /** For each profile on which its declared scenarios use an API that nothing at hand defines. */
  requires: Omit<RequiredApis, 'source'>[];
  /** The custom kinds of those scenarios that a CRD has CEL rules for. */
  celKinds: string[];
}

export type Analysis<Own = Violation> = Collected & Judgement<Own>;

/** A link from a value to a rendered field, proven by a render. */
export interface ValueLink {
  /** Keys into the object. */
  path: KeyPath;
  /** Keys among the top chart's values. */
  valuePath: KeyPath;
  /**
   * `whole`: the field is that value, scalar or not. `part`: the value is a piece of its text, or the reverse.
   * `switch`: the value turns the field on. `key`: the value is the field's name.
   * `unset`: the field would be that value, but holds the template's default while the value is absent or empty.
   */
  how: 'whole' | 'part' | 'switch' | 'key' | 'unset';
  /** Where the value is a text of several lines: the one that feeds the field, from 0. */
  lineInValue?: number;
}

/** Where a violation's field came from. */
export interface FieldOrigin {
  /** The template line that renders the field, or its nearest parent. */
  template?: Place;
  /** What feeds the violation's `path` and its remedies' paths, and the scalars below them. */
  links: ValueLink[];
}

export function isProblem({ level, ignored }: Violation): boolean {
  return level !== 'notice' && !ignored;
}

export function wantsFix(violation: Violation): boolean {
  const { rule, ignored, remedies, resource, audited } = violation;
  if (audited) return isProblem(violation);
  // The notice of a needless pin is there to be acted on, so it is worth the renders that a fix takes.
  return !!resource && remedies.length > 0 && (isProblem(violation) || (rule === 'needless-arch-pin' && !ignored));
}

export const isDeclared = ({ release }: RenderedRelease) => variantOf(release) === undefined;

/** Names an object in a way that outlasts random words and versions in its name. */
export type Identify = (rendering: RenderedRelease, resource: Resource) => string;
