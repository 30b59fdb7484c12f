import { wholeObject } from '../../render/objects/read.ts';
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

export function isScalar(value: unknown): value is string | number | boolean | null {
  return value === null || (typeof value !== 'object' && value !== undefined);
}

export function samePath(a: KeyPath, b: KeyPath): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index]);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Whether a line, from 1, opens a literal block: the only kind of string that keeps its lines as the file has them. */
export function opensLiteralBlock(text: string, line: number): boolean {
  return /\|[-+\d]*\s*(#.*)?\r?$/.test(text.split('\n', line)[line - 1] ?? '');
}
