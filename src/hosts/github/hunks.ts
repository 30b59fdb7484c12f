export interface Hunk {
  oldCount: number;
  newStart: number;
  newCount: number;
  /** The hunk's lines as the new file has them. */
  newLines: string[];
}

const HEADER = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Reads one file's unified diff. GitHub's patches lack the file header, and git's have one. */
export function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const header = HEADER.exec(line);
    if (header) {
      const [, oldCount = 1, newStart, newCount = 1] = header;
      hunks.push({ oldCount: Number(oldCount), newStart: Number(newStart), newCount: Number(newCount), newLines: [] });
    } else if (/^[ +]/.test(line)) hunks.at(-1)?.newLines.push(line.slice(1));
  }
  return hunks;
}

/** Where the old file has a line of the new one, given a diff without context. Nowhere, if the line is new. */
export function oldLineOf(hunks: Hunk[], line: number): number | undefined {
  let shift = 0;
  for (const { oldCount, newStart, newCount } of hunks) {
    // A hunk that only deletes names the line before the gap.
    if (line < (newCount === 0 ? newStart + 1 : newStart)) break;
    if (line < newStart + newCount) return undefined;
    shift += oldCount - newCount;
  }
  return line + shift;
}
