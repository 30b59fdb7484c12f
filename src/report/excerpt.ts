import path from 'node:path';
import { memoize } from 'es-toolkit';
import type { Edit } from '../model/api.ts';
import { readText } from '../support/disk.ts';
import { orNothing } from '../support/errors.ts';

/** The lines of a reported file; none if it cannot be read. */
export type LineReader = (file: string) => string[];

export function lineReader(cwd: string): LineReader {
  return memoize((file: string) => {
    const text = orNothing(() => readText(path.resolve(cwd, file)));
    return text?.replace(/\r?\n$/, '').split(/\r?\n/) ?? [];
  });
}

function commonLength(a: string[], b: string[]): number {
  const firstDifference = a.findIndex((line, index) => line !== b[index]);
  return firstDifference === -1 ? a.length : firstDifference;
}

/** Lines `before`, the first of which is `line`, become `after`. Either may be empty. */
export interface Replacement {
  line: number;
  before: string[];
  after: string[];
}

/** An edit without the lines that it leaves as they are. */
export function narrow({ file, line, endLine, text }: Edit, linesOf: LineReader): Replacement {
  const before = linesOf(file).slice(line - 1, endLine);
  const after = text === '' ? [] : text.split(/\r?\n/);
  const start = commonLength(before, after);
  const end = commonLength(before.slice(start).reverse(), after.slice(start).reverse());
  return {
    line: line + start,
    before: before.slice(start, before.length - end),
    after: after.slice(start, after.length - end),
  };
}

/** An edit as the lines of a diff. The line above it is kept, to show where it goes. */
export function diffLines(edit: Edit, linesOf: LineReader): string[] {
  const { line, before, after } = narrow(edit, linesOf);
  const above = linesOf(edit.file)[line - 2];
  return [
    ...(above?.trim() ? [`  ${above}`] : []),
    ...before.map((removed) => `- ${removed}`),
    ...after.map((added) => `+ ${added}`),
  ];
}
