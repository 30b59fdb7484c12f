import type { KeyPath, Mapping } from '../support/data.ts';
import type { RenderedObject } from './object.ts';
import type { Release, RenderContext } from './release.ts';
import type { Upgrade } from './release-data.ts';

/** Another manifest of the previous version, and the objects that have come from it, as `KIND/NAME`. */
export interface FormerHome {
  releases: Release[];
  objects: string[];
}

/** The version that a source is upgraded from, ready to render. */
export interface PreviousVersion extends Pick<RenderContext, 'settings'> {
  /** The git ref or the chart, as reports spell it. */
  name: string;
  releases: Release[];
  /** Why some or all of its releases are missing. */
  fault?: string;
  /** What may have moved to another source since then, as `KIND/NAME`. A chart stands alone, and has none. */
  arrivals: string[];
  formerHomes?: FormerHome[];
  /** Of all that it rests on. It does not last if a render fetches something that may be different tomorrow. */
  digest: { own: string; lasts: boolean };
}

/** The parts of an object that a render cannot tell. */
export interface Unknowns {
  /** These differ between two renders of one version, or only the cluster knows them. */
  unknown: KeyPath[];
  /** Whatever lies below a key of one of these names may come from `lookup`. */
  lookedUp: string[];
}

/** An object of a built-in kind in both versions. Data are digests, and a CRD has no schemas. */
export interface Update extends Unknowns {
  from: Mapping;
  to: Mapping;
}

/** An object that only the previous version has. */
export interface Removed {
  rendered: RenderedObject;
  /** The new object that takes its place. */
  renamed?: RenderedObject;
  /** Whatever installs the release deletes it. */
  deleted: boolean;
  /** It goes because the whole release is uninstalled, though today's may make it again. */
  reinstalled: boolean;
  /** It is marked to stay, or something else may make it now. */
  stays: boolean;
}

/** A render beside its like in the previous version. */
export interface Comparison extends Upgrade {
  release: Release;
  objects: RenderedObject[];
  /** By today's objects: the one that each updates. Hooks update nothing. */
  twins: Map<RenderedObject, RenderedObject>;
  unknowns: Map<RenderedObject, Unknowns>;
  removed: Removed[];
}

/** A field that holds the chart's `version` or its `appVersion`. */
export interface VersionedField {
  path: KeyPath;
  what: 'version' | 'appVersion';
}

/** What a render is known to do to an existing install, and to its own next upgrade. */
export interface History {
  previous?: Comparison;
  /** Set in its place where the previous version does not render. */
  uncompared?: { from: string; reason: string; release?: Release };
  versioned?: Map<RenderedObject, VersionedField[]>;
}
