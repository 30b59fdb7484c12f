import type { Failure, Fix, Location, Note, RelatedLocation, Level } from './api.ts';
import type { ResultKey } from './cache/key.ts';
import type { ImageResolver } from './image/types.ts';
import type { Origin } from './locate/types.ts';
import type { Policy } from './policy/load.ts';
import type { PlacementResult, Violation } from './policy/types.ts';
import type { Profile } from './profile/types.ts';
import type { Ignore, Settings } from './settings/types.ts';
import type { OpenSource, RenderTarget, Scenario } from './source/types.ts';
import type { Member, Release, Workload } from './workload/types.ts';

/** What the stages of one run share. */
export interface Run {
  settings: Settings;
  /** Loads on first use, while Helm renders. */
  policy: () => Promise<Policy>;
  resolveImage: ImageResolver;
  resultKey: ResultKey;
  /** Rejects if the lock or a user's policy cannot be used, which is the run's fault rather than each source's. */
  validate: () => Promise<void>;
}

/** One scenario, rendered once for the profiles that tell Helm the same. */
export interface Rendering extends Release {
  scenario: Scenario;
  target: RenderTarget;
  profiles: Profile[];
}

/** A violation on one profile in one scenario. Later stages add its place and its fix. */
export interface Detection extends Violation {
  level: Level;
  profile: string;
  /** Absent when it is about the source as a whole. */
  rendering?: Rendering;
  member?: Member;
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
  rendering: Rendering;
  member: Member;
  workload: Workload;
}

export interface Assessment {
  source: OpenSource;
  renderings: Rendering[];
  detections: Detection[];
  placements: Placed[];
  failures: Failure[];
  notes: Note[];
}
