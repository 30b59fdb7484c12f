import type { ObjectReference } from '../../model/api.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { Profile } from '../../model/profile.ts';
import type { Parts } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { UncheckedError } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { howToRaise, type Limits } from '../../support/limits.ts';
import type { Checkout, Deploys } from './checkout.ts';
import type { Field } from './field.ts';
import { inCheckout } from './revision.ts';
import type { Shape } from './shape.ts';

export type ObjectName = Pick<ObjectReference, 'kind' | 'namespace' | 'name'>;

/** What a release can see of its repository and of its cluster. */
export interface Scope {
  files: Files;
  settings: Settings;
  checkout: Checkout;
  /** The declaration that deploys this one. */
  parent?: Field;
  /** Another object of the cluster, as the checkout has it. */
  find: (name: ObjectName) => Field | undefined;
  /** Such an object as `files` have it. */
  current: (object: Field) => Promise<Field | undefined>;
  /** Whether any manifest of the repository holds this text. */
  mentions: (text: string) => boolean;
  deploys: Deploys;
}

/** A kind of object that declares a release. To add one, list it in `sources/gitops/kinds.ts`. */
export interface ReleaseKind {
  group: string;
  kind: string;
  /** What its API takes. */
  shape?: Shape;
  /** The objects that it refers to, which are waited for. */
  needs?: (declared: Field) => ObjectName[];
  /** The folders that it seems to deploy, from the top of the repository. It orders the search, and proves nothing. */
  folders?: (declared: Field) => string[];
  /** It is always a folder of objects, which may declare more, wherever that folder turns out to be. */
  isFolder?: boolean;
  /** Tells the clusters of one controller apart. */
  destination?: (declared: Field, profiles: Profile[]) => string;
  /** The profiles that it names as its cluster, and, should there be none, those that it rules out. */
  profiles?: (declared: Field, profiles: Profile[]) => { named: string[]; others: string[] };
  /** What its controller makes for it, beside what it renders. */
  creates?: (declared: Field) => RenderedObject[];
  /** Throws an UncheckedError if it cannot be rendered here, and an InputError if it is at fault. */
  open?: (declared: Field, scope: Scope) => Promise<Parts>;
  /** For a kind that only makes further declarations. */
  generate?: (declared: Field, scope: Scope) => Promise<{ objects: Field[]; unchecked: UncheckedError[] }>;
}

/** What `open` gives for `field`, or why that cannot be checked. */
export async function orUnchecked(open: () => Promise<Parts> | Parts, field: Field): Promise<Parts> {
  try {
    return await open();
  } catch (thrown) {
    const error = inCheckout(thrown, field);
    if (error instanceof UncheckedError) return { releases: [], unchecked: [error] };
    throw error;
  }
}

export function assertFewEnough(count: number, field: Field, limits: Limits): void {
  if (count > limits.releases)
    throw field.fault(`This leads to more than ${limits.releases} releases. ${howToRaise('releases', limits)}`);
}
