import type { Origin } from '../../model/analysis.ts';
import type { RenderedObject } from '../../model/object.ts';
import type { KeyPath } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';

/** A field of a rendered object. */
export interface Target {
  rendered: RenderedObject;
  path: KeyPath;
}

export interface Located {
  /** The line to edit. */
  place?: Place;
  related?: (Place & { message: string })[];
  origin?: Origin;
}
