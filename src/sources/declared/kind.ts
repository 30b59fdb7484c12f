import type { ObjectReference } from '../../model/api.ts';
import type { Parts } from '../../model/release.ts';
import type { Settings } from '../../model/settings.ts';
import { InputError, UncheckedError } from '../../support/errors.ts';
import type { Files } from '../../support/files.ts';
import { howToRaise, type Limits } from '../../support/limits.ts';
import type { Checkout } from './checkout.ts';
import type { Field } from './field.ts';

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
  /** Says that this chart or folder is the release's, so that it is not checked bare as well. */
  deploys: (folder: string) => void;
}

/** A kind of object that declares a release. To add one, list it in `sources/gitops/kinds.ts`. */
export interface ReleaseKind {
  group: string;
  kind: string;
  /** The objects that it refers to, which are waited for. */
  needs?: (declared: Field) => ObjectName[];
  /** The folders that it seems to deploy, from the top of the repository. It orders the search, and proves nothing. */
  folders?: (declared: Field) => string[];
  /** It is always a folder of objects, which may declare more, wherever that folder turns out to be. */
  isFolder?: boolean;
  /** Tells the clusters of one controller apart. */
  destination?: (declared: Field) => string;
  /** Throws an UncheckedError if it cannot be rendered here, and an InputError if it is at fault. */
  open?: (declared: Field, scope: Scope) => Promise<Parts>;
  /** For a kind that only makes further declarations. */
  generate?: (declared: Field, scope: Scope) => Promise<{ objects: Field[]; unchecked: UncheckedError[] }>;
}

export async function orUnchecked(open: () => Promise<Parts> | Parts): Promise<Parts> {
  try {
    return await open();
  } catch (error) {
    if (error instanceof UncheckedError) return { releases: [], unchecked: [error] };
    throw error;
  }
}

export function assertFewEnough(count: number, field: Field, limits: Limits): void {
  if (count > limits.releases)
    throw new InputError(
      `This leads to more than ${limits.releases} releases. ${howToRaise('releases', limits)}`,
      field.location(),
    );
}
