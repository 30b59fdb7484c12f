import { diffArrays } from 'diff';
import type { Edit } from '../../model/api.ts';
import type { ShownEdit } from '../types.ts';
import type { Gate } from './gate.ts';
import { isBare } from './scalars.ts';

/** Lines `before`, the first of which is `line`, become `after`. Either may be empty. */
export interface Replacement {
  line: number;
  before: string[];
  after: string[];
}

/** What turns some lines, the first of which is `start`, into others. It holds none that stays as it is. */
export function replacementsBetween(before: string[], after: string[], start = 1): Replacement[] {
  const replacements: Replacement[] = [];
  let line = start;
  let open: Replacement | undefined;
  for (const { added, removed, value } of diffArrays(before, after)) {
    if (!added && !removed) open = undefined;
    else {
      if (!open) replacements.push((open = { line, before: [], after: [] }));
      open[added ? 'after' : 'before'] = value;
    }
    if (!added) line += value.length;
  }
  return replacements;
}

const linesOfEdit = ({ text }: Edit) => (text === '' ? [] : text.split(/\r?\n/));

function commonLength(a: string[], b: string[]): number {
  const firstDifference = a.findIndex((line, index) => line !== b[index]);
  return firstDifference === -1 ? a.length : firstDifference;
}

/** An edit without the lines at its ends that it leaves as they are. */
export function narrow(edit: Edit, lines: string[]): Replacement {
  const [before, after] = [lines.slice(edit.line - 1, edit.endLine), linesOfEdit(edit)];
  const start = commonLength(before, after);
  const end = commonLength(before.slice(start).reverse(), after.slice(start).reverse());
  return {
    line: edit.line + start,
    before: before.slice(start, before.length - end),
    after: after.slice(start, after.length - end),
  };
}

function diffOf(file: string, { line, before, after }: Replacement, gate: Gate): string[] {
  const above = gate.linesOf(file)[line - 2] ?? '';
  const saysWhere = above.trim() !== '' && (gate.isOwnFile(file) || isBare(above));
  return [
    ...(saysWhere ? [`  ${gate.line(file, above)}`] : []),
    ...before.map((removed) => `- ${removed}`),
    ...after.map((added) => `+ ${added}`),
  ];
}

/** An insertion takes in the line above it or the one below, if that may be repeated. Else it replaces no line. */
function editOf(file: string, { line, before, after }: Replacement, gate: Gate, taken: Set<string>): Edit {
  const edit = (first: number, endLine: number, text: string[]) => ({
    file,
    line: first,
    endLine,
    text: text.join('\n'),
  });
  if (before.length > 0) return edit(line, line + before.length - 1, after);
  for (const number of [line - 1, line]) {
    const neighbour = gate.linesOf(file)[number - 1];
    if (neighbour === undefined || taken.has(`${file}:${number}`) || !gate.mayRepeat(file, neighbour)) continue;
    taken.add(`${file}:${number}`);
    return edit(number, number, number < line ? [neighbour, ...after] : [...after, neighbour]);
  }
  return edit(line, line - 1, after);
}

/** Edits that do the same and repeat nothing private; nothing if that cannot be done. */
export function shownEdits(edits: Edit[], gate: Gate): ShownEdit[] | undefined {
  const parts = edits.flatMap((edit): { file: string; change: Replacement; whole?: Edit }[] => {
    const { file, line, endLine } = edit;
    const lines = gate.linesOf(file);
    const [before, after] = [lines.slice(line - 1, endLine), linesOfEdit(edit)];
    // A file that is new or empty has nothing to give away.
    if (lines.join('') === '' || (gate.isOwnFile(file) && gate.mayShowChange(file, before, after)))
      return [{ file, change: narrow(edit, lines), whole: edit }];
    return replacementsBetween(before, after, line).map((change) => ({ file, change }));
  });
  if (!parts.every(({ file, change }) => gate.mayShowChange(file, change.before, change.after))) return undefined;
  const taken = new Set(
    parts.flatMap(({ file, change }) => change.before.map((_, index) => `${file}:${change.line + index}`)),
  );
  return parts.map(({ file, change, whole }) => ({
    ...(whole ?? editOf(file, change, gate, taken)),
    diff: diffOf(file, change, gate),
  }));
}
