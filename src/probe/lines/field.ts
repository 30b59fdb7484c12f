import type { FieldOrigin, ValueLink, Violation } from '../../model/analysis.ts';
import { wholeObject, type RenderedObject } from '../../model/object.ts';
import { valueAt, type KeyPath } from '../../support/data.ts';
import type { Place } from '../../support/errors.ts';

/** A field of a rendered object. */
export interface Target {
  rendered: RenderedObject;
  path: KeyPath;
}

export type Links = Map<Target, ValueLink[]>;

/** The fields that its remedies change. */
export const remediedPaths = ({ remedies }: Violation) =>
  remedies.flatMap((remedy) => ('path' in remedy ? [remedy.path] : []));

export interface Located {
  /** The line to edit. */
  place?: Place;
  related?: (Place & { message: string })[];
  origin?: FieldOrigin;
}

/** What was rendered of a target: the field itself, or its nearest parent. */
export interface RenderedField {
  path: KeyPath;
  value: unknown;
  /** True when this is only a parent of the target. */
  missing: boolean;
}

export function renderedField({ rendered, path }: Target): RenderedField {
  const object = wholeObject(rendered);
  const absent = path.findIndex((_, index) => valueAt(object, path.slice(0, index + 1)) === undefined);
  const present = absent < 0 ? path : path.slice(0, absent);
  return { path: present, value: valueAt(object, present), missing: absent >= 0 };
}
