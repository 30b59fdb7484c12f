import { isDeepStrictEqual } from 'node:util';
import type { Edit } from '../../model/api.ts';
import { distinct, groupBy, memoizeWeakly, type NonEmpty } from '../../support/data.ts';
import { InputError } from '../../support/errors.ts';
import type { Texts } from '../../support/files.ts';
import { displayPath } from '../../support/paths.ts';
import { changeTreeOf, patched, type YamlChange } from '../../support/yaml/edit/changes.ts';
import { YamlEditor } from '../../support/yaml/edit/edit.ts';
import { applySplices, editsOf, lineStartsOf, shifted, type Splice } from '../../support/yaml/edit/splices.ts';
import { parseYaml } from '../../support/yaml/parse.ts';
import type { YamlDocument, YamlFile, YamlPlace } from '../../support/yaml/place.ts';
import type { DocumentChange, FileChange } from './types.ts';

function textId({ path, holder }: YamlFile): string {
  return holder ? `${documentId(holder.document)}:${JSON.stringify(holder.path)}` : (path ?? '');
}

/** Equal for two readings of one document. */
export const documentId = ({ file, line }: YamlDocument): string => `${textId(file)}:${line}`;

export const fileOf = (own: FileChange): YamlFile => ('splice' in own ? own.file : own.document.file);

export const pathOf = (own: FileChange) => fileOf(own).path ?? '';

/** The file itself, where the text is a string in one of its documents. */
export const outermost = (file: YamlFile): YamlFile => (file.holder ? outermost(file.holder.document.file) : file);

export function changeAt({ document, path, value }: YamlPlace, change: YamlChange): DocumentChange {
  // An item that its list does not have yet.
  if (value === undefined && typeof path.at(-1) === 'number')
    return {
      document,
      change: { op: 'append', path: path.slice(0, -1), items: [patched({}, changeTreeOf([change]))] },
    };
  return { document, change: { ...change, path: [...path, ...change.path] } };
}

/** A manifest may hold thousands of objects, each with a fix of its own. */
const lineStartsIn = memoizeWeakly((file: YamlFile) => lineStartsOf(file.text));

/** Throws unless the edited document holds the changes, and every other value as it was. */
function checkEdited({ text, value, file }: YamlDocument, changes: YamlChange[], splices: Splice[]): void {
  const asData = (data: unknown): unknown => JSON.parse(JSON.stringify(data ?? {}));
  const [written, meant] = [parseYaml(applySplices(text, splices)), patched(value(), changeTreeOf(changes))];
  if (isDeepStrictEqual(asData(written), asData(meant))) return;
  throw new InputError(`${file.name ?? 'the file'} is written in a way that cannot take just this change`);
}

/** The editor follows the style of a text, and a .json file with no entry yet shows none. */
function firstJson({ file, text }: YamlDocument, changes: YamlChange[]): Splice[] | undefined {
  if (file.holder || !/\.json$/i.test(file.path ?? '') || !/^[\s{}]*$/.test(text)) return undefined;
  return [{ start: 0, end: text.length, text: `${JSON.stringify(patched({}, changeTreeOf(changes)), null, 2)}\n` }];
}

function splicesIn(own: NonEmpty<DocumentChange>, isChecked: boolean): Splice[] {
  const [{ document }] = own;
  const { file, text, line, syntax } = document;
  const offset = file.text.indexOf(text, lineStartsIn(file)[line - 1]);
  const changes = own.map(({ change }) => change);
  const splices = firstJson(document, changes) ?? new YamlEditor(text, syntax()).splices(changes);
  if (isChecked) checkEdited(document, changes, splices);
  return shifted(splices, offset);
}

export function splicesByFile(changes: FileChange[], isChecked = false): { file: YamlFile; splices: Splice[] }[] {
  const texts = [...groupBy(changes, (own) => textId(fileOf(own))).values()];
  const splicesOf = (inText: FileChange[]) => {
    const documents = groupBy(
      inText.filter((own) => 'document' in own),
      ({ document }) => document.line,
    );
    const inTemplate = distinct(inText.flatMap((own) => ('splice' in own ? own.splice : [])));
    return [...inTemplate, ...[...documents.values()].flatMap((own) => splicesIn(own, isChecked))];
  };
  if (!texts.some(([first]) => fileOf(first).holder))
    return texts.map((own) => ({ file: fileOf(own[0]), splices: splicesOf(own) }));
  // YAML within a string is edited first, and its new text is a change to the document around it.
  const outer = texts.flatMap((own): FileChange[] => {
    const { holder, text } = fileOf(own[0]);
    return holder ? [changeAt(holder, { op: 'set', path: [], value: applySplices(text, splicesOf(own)) })] : own;
  });
  return splicesByFile(outer, isChecked);
}

export function changesText(changes: FileChange[]): boolean {
  return splicesByFile(changes).some(({ splices }) => splices.length > 0);
}

/** Throws an InputError if an edit would alter more than it is meant to. */
export function textsAfter(changes: FileChange[]): Texts {
  const files = splicesByFile(changes, true);
  return new Map(files.map(({ file: { path = '', text }, splices }) => [path, applySplices(text, splices)]));
}

export function editsFor(changes: FileChange[], cwd: string): Edit[] {
  return splicesByFile(changes).flatMap(({ file, splices }) =>
    editsOf(displayPath(cwd, file.path ?? ''), file.text, splices, lineStartsIn(file)),
  );
}
