import type { Edit } from '../../model/api.ts';
import { groupBy } from '../../support/data.ts';
import type { Texts } from '../../support/files.ts';
import { displayPath } from '../../support/paths.ts';
import type { YamlChange } from '../../support/yaml/edit/changes.ts';
import { YamlEditor } from '../../support/yaml/edit/edit.ts';
import { applySplices, editsOf, lineStartsOf, type Splice } from '../../support/yaml/edit/splices.ts';
import type { YamlDocument, YamlFile, YamlPlace } from '../../support/yaml/place.ts';
import type { FileChange } from './types.ts';

/** Equal for two readings of one document. */
export const documentId = ({ file, line }: YamlDocument) => `${file.path}:${line}`;

export function changeAt({ document, path }: YamlPlace, change: YamlChange): FileChange {
  return { document, change: { ...change, path: [...path, ...change.path] } };
}

const lineStarts = new WeakMap<YamlFile, number[]>();

/** A manifest may hold thousands of objects, each with a fix of its own. */
function lineStartsIn(file: YamlFile): number[] {
  const starts = lineStarts.get(file) ?? lineStartsOf(file.text);
  lineStarts.set(file, starts);
  return starts;
}

function splicesIn(changes: [FileChange, ...FileChange[]]): Splice[] {
  const { file, text, line, syntax } = changes[0].document;
  const offset = file.text.indexOf(text, lineStartsIn(file)[line - 1]);
  return new YamlEditor(text, syntax())
    .splices(changes.map(({ change }) => change))
    .map((splice) => ({ ...splice, start: splice.start + offset, end: splice.end + offset }));
}

function splicesByFile(changes: FileChange[]): { path: string; file: YamlFile; splices: Splice[] }[] {
  return [...groupBy(changes, ({ document }) => document.file.path ?? '')].map(([path, inFile]) => ({
    path,
    file: inFile[0].document.file,
    splices: [...groupBy(inFile, ({ document }) => document.line).values()].flatMap(splicesIn),
  }));
}

export function changesText(changes: FileChange[]): boolean {
  return splicesByFile(changes).some(({ splices }) => splices.length > 0);
}

export function textsAfter(changes: FileChange[]): Texts {
  return new Map(splicesByFile(changes).map(({ path, file, splices }) => [path, applySplices(file.text, splices)]));
}

export function editsFor(changes: FileChange[], cwd: string): Edit[] {
  return splicesByFile(changes).flatMap(({ path, file, splices }) =>
    editsOf(displayPath(cwd, path), file.text, splices, lineStartsIn(file)),
  );
}
