import { parsePatch, type StructuredPatchHunk } from 'diff';

export type Hunk = StructuredPatchHunk;

/** Reads one file's unified diff. GitHub's patches lack the file header, and git's have one. */
export function parseHunks(patch: string): Hunk[] {
  return parsePatch(patch).flatMap(({ hunks }) => hunks);
}

/** Where the old file has a line of the new one, given a diff without context. Nowhere, if the line is new. */
export function oldLineOf(hunks: Hunk[], line: number): number | undefined {
  const above = hunks.filter(({ newStart }) => newStart <= line);
  if (above.some(({ newStart, newLines }) => line < newStart + newLines)) return undefined;
  return above.reduce((old, { oldLines, newLines }) => old + oldLines - newLines, line);
}
