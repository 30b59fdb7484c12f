import { wholeObject } from '../source/objects.ts';
import { type KeyPath, valueAt } from '../support/data.ts';
import type { Target } from './types.ts';

/** What was rendered of a target: the field itself, or its nearest parent. */
export interface Field {
  path: KeyPath;
  value: unknown;
  /** True when this is only a parent of the target. */
  missing: boolean;
}

export function renderedField({ rendered, path }: Target): Field {
  const object = wholeObject(rendered);
  const absent = path.findIndex((_, index) => valueAt(object, path.slice(0, index + 1)) === undefined);
  const present = absent < 0 ? path : path.slice(0, absent);
  return { path: present, value: valueAt(object, present), missing: absent >= 0 };
}

export function isScalar(value: unknown): value is string | number | boolean | null {
  return value === null || (typeof value !== 'object' && value !== undefined);
}

export function samePath(a: KeyPath, b: KeyPath): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** The line, from 0, on which an offset lies. */
export function lineIndexAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length - 1;
}
