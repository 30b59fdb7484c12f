import sortedLastIndex from 'es-toolkit/compat/sortedLastIndex';

/** The characters from `start` up to `end` give way to `text`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Stable, so that insertions at one offset keep their order: the innermost first. */
function inOrder(splices: Splice[]): Splice[] {
  return splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** The part of `text` from `from` up to `to`, with the splices made. */
export function applySplices(text: string, splices: Splice[], from = 0, to = text.length): string {
  let result = '';
  let position = from;
  for (const splice of inOrder(splices)) {
    result += text.slice(position, splice.start) + splice.text;
    position = Math.max(position, splice.end);
  }
  return result + text.slice(position, to);
}

/** The line that holds an offset, with its line break. */
export function lineAround(text: string, offset: number): { start: number; end: number; column: number } {
  const start = offset <= 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  return { start, end: text.indexOf('\n', offset) + 1 || text.length, column: offset - start };
}

/** The splices of a part of a text, which starts at `offset`, as splices of the whole. */
export const shifted = (splices: Splice[], offset: number) =>
  splices.map(({ start, end, text }) => ({ start: start + offset, end: end + offset, text }));

/** The offset at which each line starts. A final line break starts none. */
export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (const { index } of text.matchAll(/\n(?=[^])/g)) starts.push(index + 1);
  return starts;
}

/** The line, from 1, that holds an offset. */
const lineOf = (starts: number[], offset: number) => Math.max(1, sortedLastIndex(starts, offset));

const isLineStart = (text: string, offset: number) => offset === 0 || text[offset - 1] === '\n';

/** The splices as edits of whole lines. Each replaces at least one line, as a review's suggestion must. */
export function editsOf(file: string, text: string, splices: Splice[], starts = lineStartsOf(text)) {
  const runs: { line: number; endLine: number; splices: Splice[] }[] = [];
  for (const splice of inOrder(splices)) {
    const isWholeLines = isLineStart(text, splice.start) && isLineStart(text, splice.end);
    const endLine = lineOf(starts, isWholeLines ? splice.end - 1 : splice.end);
    const line = Math.min(lineOf(starts, splice.start), endLine);
    const run = runs.at(-1);
    if (run && line <= run.endLine + 1) {
      run.endLine = Math.max(run.endLine, endLine);
      run.splices.push(splice);
    } else runs.push({ line, endLine, splices: [splice] });
  }
  return runs.map(({ line, endLine, splices: own }) => {
    const replacement = applySplices(text, own, starts[line - 1], starts[endLine]);
    return { file, line, endLine, text: replacement.replaceAll('\r\n', '\n').replace(/\n$/, '') };
  });
}
