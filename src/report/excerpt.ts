import path from 'node:path';
import type { Edit } from '../api.ts';
import { memoize } from '../support/data.ts';
import { readText } from '../support/files.ts';

/** The lines of a reported file; none if it cannot be read. */
export type LineReader = (file: string) => string[];

export function lineReader(cwd: string): LineReader {
  return memoize((file: string) => {
    try {
      return splitLines(readText(path.resolve(cwd, file)));
    } catch {
      return [];
    }
  });
}

export function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

function commonLength(a: string[], b: string[]): number {
  const firstDifference = a.findIndex((line, index) => line !== b[index]);
  return firstDifference === -1 ? a.length : firstDifference;
}

/** An edit as the lines of a diff. The line before the change is kept, to show where it goes. */
export function diffLines({ file, line, endLine, text }: Edit, linesOf: LineReader): string[] {
  const before = linesOf(file).slice(line - 1, endLine);
  const after = splitLines(text);
  const start = commonLength(before, after);
  const end = commonLength(before.slice(start).reverse(), after.slice(start).reverse());
  return [
    ...before.slice(Math.max(start - 1, 0), start).map((kept) => `  ${kept}`),
    ...before.slice(start, before.length - end).map((removed) => `- ${removed}`),
    ...after.slice(start, after.length - end).map((added) => `+ ${added}`),
  ];
}
