import { wholeObject } from '../../model/object.ts';
import { type KeyPath, valueAt } from '../../support/data.ts';
import type { Target } from './types.ts';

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
