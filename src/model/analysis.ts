import type { Policy } from '../analysis/policy/load.ts';
import type { ResultKey } from '../commands/cache/key.ts';
import type { Origin } from '../probe/lines/types.ts';
import type { Failure, Fix, Level, Location, Note, RelatedLocation } from './api.ts';
import type { ImageResolver } from './image.ts';
import type { Profile } from './profile.ts';
import type { PlacementResult, RuleResult } from './rule.ts';
import type { Ignore, Settings } from './settings.ts';
import type { OpenSource, RenderTarget, Scenario } from './source.ts';
import type { Inventory, Resource, Workload } from './workload.ts';

/** What the stages of one run share. */
export interface Context {
  settings: Settings;
  /** Loads on first use, while Helm renders. */
  policy: () => Promise<Policy>;
  resolveImage: ImageResolver;
  resultKey: ResultKey;
  /** Rejects if the lock or a user's policy cannot be used, which is the run's fault rather than each source's. */
  validate: () => Promise<void>;
}

/** One scenario, rendered once for the profiles that tell Helm the same. */
export interface RenderedRelease extends Inventory {
  scenario: Scenario;
  target: RenderTarget;
  profiles: Profile[];
}

/** A violation on one profile in one scenario. Later stages add its place and its fix. */
export interface Diagnostic extends RuleResult {
  level: Level;
  profile: string;
  /** Absent when it is about the source as a whole. */
  rendering?: RenderedRelease;
  resource?: Resource;
  workload?: Workload;
  /** Set when the user silenced it: by an entry of the config, or by the object's annotation. */
  ignored?: { reason: string; entries: Ignore[] };
  location?: Location;
  related?: RelatedLocation[];
  origin?: Origin;
  fix?: Fix;
}

/** Where one workload can run on one profile in one scenario. */
export interface Placed extends PlacementResult {
  profile: string;
  rendering: RenderedRelease;
  resource: Resource;
  workload: Workload;
}

export interface Analysis {
  source: OpenSource;
  renderings: RenderedRelease[];
  diagnostics: Diagnostic[];
  placements: Placed[];
  failures: Failure[];
  notes: Note[];
}
