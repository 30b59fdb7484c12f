// A patch that plain `git apply` takes, and that repeats nothing private.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { difference } from 'es-toolkit';
import { binaryPatch } from './binary-patch.ts';
import { type Replacement, replacementsBetween } from './edits.ts';
import type { Gate } from './gate.ts';
import { isBare } from './scalars.ts';

const withBreaks = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const withoutBreak = (line: string) => line.replace(/\r?\n$/, '');

const marked = (sign: string, lines: string[]) =>
  lines.map((line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');

/** Each has the line below it, if there is one: git takes a hunk without that for the end of the file. */
function hunksOf(changes: Replacement[], lines: string[]): string {
  let shift = 0;
  const hunks = changes.map(({ line, before, after }) => {
    const below = lines.slice(line - 1 + before.length, line + before.length);
    const [old, fresh] = [before.length + below.length, after.length + below.length];
    // An empty range is named by the line above it, but git takes line 1 for the start of the file.
    const from = old > 0 ? line : Math.max(line - 1, 2);
    const header = `@@ -${from},${old} +${line + shift - (fresh > 0 ? 0 : 1)},${fresh} @@\n`;
    shift += after.length - before.length;
    return header + marked('-', before) + marked('+', after) + marked(' ', below);
  });
  return hunks.join('');
}

/** For the reader of a binary patch. Git passes over these lines. */
function preview(name: string, changes: Replacement[], gate: Gate): string {
  const lines = changes.flatMap((change) => {
    // The last line of a file may change only by getting its line break.
    const [old, fresh] = [change.before.map(withoutBreak), change.after.map(withoutBreak)];
    const [removed, added] = [difference(old, fresh), difference(fresh, old)];
    const isPlain = gate.mayShowChange(name, removed, added);
    const shown = (line: string) => (isPlain ? line : gate.line(name, line));
    const [before, after] = [removed.map(shown), added.map(shown)];
    return [`${name}:${change.line}`, ...before.map((line) => `- ${line}`), ...after.map((line) => `+ ${line}`)];
  });
  const why = `The patch of ${name} is binary, so that it repeats none of the values beside these lines.`;
  return [why, ...lines].map((line) => `# ${line}\n`).join('');
}

/**
 * `before` is absent for a new file. `name` starts in the folder where git will be run, and `prefix` leads there from the
 * repository's top: git reads a binary patch's name from the top, and silently passes over one that lies elsewhere.
 */
export function patchOf(name: string, before: string | undefined, after: string, gate: Gate, prefix = ''): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const oldName = before === undefined ? '/dev/null' : `a/${name}`;
  const usual = createTwoFilesPatch(oldName, `b/${name}`, before ?? '', after, undefined, undefined, options);
  if (!before || (gate.isOwnFile(name) && gate.text(usual) === usual)) return usual;

  const lines = withBreaks(before);
  const changes = replacementsBetween(lines, withBreaks(after));
  const mayShow = (change: Replacement) =>
    gate.mayShowChange(name, change.before.map(withoutBreak), change.after.map(withoutBreak));
  const mayAnchor = ({ line, before: removed }: Replacement) => {
    const below = withoutBreak(lines[line - 1 + removed.length] ?? '');
    return isBare(below) || gate.mayRepeat(name, below);
  };
  if (changes.every((change) => mayShow(change) && mayAnchor(change)))
    return `--- a/${name}\n+++ b/${name}\n${hunksOf(changes, lines)}`;
  return preview(name, changes, gate) + binaryPatch(prefix + name, lines, changes);
}
